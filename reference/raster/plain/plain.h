// The definition of the oracle: every pixel of every piece, one at a time.
#pragma once

#include <cstdint>

#include "reference/raster/plain/framebuffer.h"
#include "reference/raster/plain/pipeline.h"
#include "reference/raster/plain/setup.h"
#include "reference/raster/plain/shade.h"

namespace gnomon {

// The stage that stops a fragment, in the pipeline's order. The first two act on whole triangles.
enum class Fate : std::uint8_t {
  kCulled,
  kScissored,
  kOutOfBounds,
  kAlphaFail,  // By the alpha test, or by alpha to coverage.
  kStencilFail,
  kDepthFail,
  kPass,
};

StoredDepth FragmentDepth(const Pipeline& pipeline, const SnappedTriangle& triangle, int x, int y);
StencilFace FragmentFace(const Pipeline& pipeline, const SnappedTriangle& triangle, int x, int y);

// In the order of OpenGL 4.6, section 17.3, and EXT_depth_bounds_test.
Fate ProcessFragment(const Pipeline& pipeline, const SnappedTriangle& triangle,
                     const PieceShader& shader, int x, int y, Framebuffer& framebuffer);

void DrawPlain(const Pipeline& pipeline, Framebuffer& framebuffer);

}  // namespace gnomon
