// A frame's vertices and triangles, each once however often it is drawn. A device treats equal
// inputs alike, so the judge's reasoning about shared edges and redrawn triangles rests on these
// identities: vertices are the same if matrix, viewport and position have the same bits on a like
// target, and triangles if they have the same vertices in the same order.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "conformance/judge/freedoms.h"
#include "reference/frame/frame.h"

namespace gnomon {

using VertexId = std::uint32_t;
using TriangleId = std::uint32_t;

// Homogeneous: the pixel position is (x / w, y / w), and depth before the range is z / w.
struct Homogeneous {
  double x = 0;
  double y = 0;
  double z = 0;
  double w = 0;
};

// From the pixel's centre to the judged sample, in pixels.
struct SampleOffset {
  double x = 0;
  double y = 0;
};

inline SampleOffset OffsetOf(const DeviceProfile& profile, int samples, int sample) {
  const SamplePosition at = PositionOf(profile.sample_positions, samples, sample);
  return {(at[0] - kPixelCenter[0]) / 16.0, (at[1] - kPixelCenter[1]) / 16.0};
}

struct JudgedVertex {
  Homogeneous at{};
  float error_xy = 0;  // What float32 arithmetic may add to x and y, and to z.
  float error_z = 0;
  // Inside the viewport, and no step on the way there rounds: it cannot move.
  bool on_grid = false;
  bool at_planes = false;  // The near or the far plane may cut it off.
  bool extreme = false;    // A device may flush one of its numbers to zero, or overflow.
};

struct DrawnTriangle {
  TriangleId id = 0;
  std::int16_t top = 0;  // It touches no row outside these; the bottom is excluded.
  std::int16_t bottom = 0;

  bool Reaches(const Rect& area) const {
    return std::max<int>(top, area.y) < std::min<int>(bottom, area.bottom());
  }
};

struct Geometry {
  std::vector<JudgedVertex> vertices{};
  std::vector<std::array<VertexId, 3>> triangles{};
  std::vector<std::vector<DrawnTriangle>> draws{};  // For each Draw command, in order.
};

Geometry GeometryOf(const Frame& frame, const Freedoms& freedoms);

}  // namespace gnomon
