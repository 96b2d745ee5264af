// Perspective-correct interpolation, texture sampling and the shaders' colours.
#pragma once

#include <array>

#include "reference/raster/pipeline.h"
#include "reference/raster/setup.h"

namespace gnomon {

using Color = std::array<double, 4>;  // From 0 to 1.

// The colours of one piece of the draw's triangle `index`.
class PieceShader {
 public:
  PieceShader(const Pipeline& pipeline, std::size_t index, const Triangle& triangle,
              const std::array<WindowVertex, 3>& corners);

  // At a pixel that the piece covers.
  Color At(int x, int y) const;

 private:
  const Pipeline* pipeline_;
  std::array<EdgeFunction, 3> edges_;
  std::array<double, 3> inverse_w_{};
  std::array<std::array<double, 8>, 3> attributes_{};
};

}  // namespace gnomon
