#pragma once

#include <array>
#include <vector>

namespace engine {

inline constexpr int kWidth = 256;
inline constexpr int kHeight = 192;

using Point = std::array<float, 3>;
using Face = std::array<unsigned, 3>;  // Counter-clockwise from outside.
using Matrix = std::array<float, 16>;  // Column after column, as OpenGL takes it.
using Light = std::array<float, 4>;    // A position, or with w = 0 the way towards a sun.

struct Object {
  std::vector<Point> points{};
  std::vector<Face> faces{};
  Matrix model{};            // It turns and moves, and does not scale.
  bool casts_shadow = true;  // If so, the faces are closed.
};

struct World {
  Matrix view{};
  Matrix projection{};
  std::vector<Light> lights{};
  std::vector<Object> objects{};
};

// Two rings and a crate on a floor, under a lamp and a sun. Each frame has another pose and camera.
// It needs a current OpenGL context.
World WorldAt(int frame);

}  // namespace engine
