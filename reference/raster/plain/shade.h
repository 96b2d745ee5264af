// Perspective-correct interpolation, texture sampling and the shaders' colours.
#pragma once

#include <array>
#include <vector>

#include "reference/raster/plain/pipeline.h"
#include "reference/raster/plain/setup.h"

namespace gnomon {

using Color = std::array<double, 4>;  // From 0 to 1.

Color FactorOf(const Fetch& fetch, const FetchedPlane& plane, int x, int y);  // For the colour.

// The colours of one piece of the draw's triangle `index`.
class PieceShader {
 public:
  PieceShader(const Pipeline& pipeline, std::size_t index, const SnappedTriangle& triangle,
              const std::array<WindowVertex, 3>& corners);

  // At a pixel that the piece covers.
  Color At(int x, int y) const;

  const std::array<std::array<double, 8>, 3>& attributes() const { return attributes_; }

 private:
  Color FixedAt(int x, int y) const;
  Color UnfetchedAt(int x, int y) const;
  std::array<double, 3> WeightsAt(int x, int y) const;  // In perspective, up to a factor.

  const Pipeline* pipeline_;
  std::array<EdgeFunction, 3> edges_;
  std::array<double, 3> inverse_w_{};
  std::array<std::array<double, 8>, 3> attributes_{};
  std::vector<std::array<double, 3>> varyings_;  // Each at the three corners.
};

}  // namespace gnomon
