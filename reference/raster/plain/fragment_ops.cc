#include "reference/raster/plain/fragment_ops.h"

#include <algorithm>

#include "reference/frame/stencil_rules.h"

namespace gnomon {
namespace {

double Blended(Blend blend, double source, double source_alpha, double target) {
  switch (blend) {
    case Blend::kAdd: return source + target;
    case Blend::kAlpha: return source * source_alpha + target * (1 - source_alpha);
    case Blend::kMultiply: return source * target;
    case Blend::kOff: break;
  }
  return source;
}

void WriteColor(const State& state, const Color& source, Rgba8& target) {
  for (int channel = 0; channel < 4; ++channel) {
    if (!Writes(state.color_mask, channel)) continue;
    target[channel] =
        ToUnorm8(Blended(state.blend, source[channel], source[3], target[channel] / 255.0));
  }
}

}  // namespace

void ProcessFragment(const Pipeline& pipeline, const SnappedTriangle& triangle,
                     const PieceShader& shader, int x, int y, Framebuffer& framebuffer) {
  const State& state = pipeline.state;
  StoredDepth& stored_depth = framebuffer.depth.at(x, y);
  if (stored_depth < pipeline.bounds_min || stored_depth > pipeline.bounds_max) return;

  if (state.alpha.compare != Compare::kAlways &&
      !Passes(state.alpha.compare, static_cast<float>(shader.At(x, y)[3]), state.alpha.reference)) {
    return;
  }

  const StencilFace& face = pipeline.face(triangle.front);
  std::uint8_t& stencil = framebuffer.stencil.at(x, y);
  if (!PassesStencilTest(face, stencil)) {
    stencil = ApplyStencilOp(face, face.on_stencil_fail, stencil);
    return;
  }

  const DepthLimits& limits = pipeline.depth_limits;
  const StoredDepth depth = RoundDepth(
      std::clamp(triangle.depth.At(x, y), limits.least, limits.greatest), pipeline.format);
  if (!Passes(pipeline.depth_compare, depth, stored_depth)) {
    stencil = ApplyStencilOp(face, face.on_depth_fail, stencil);
    return;
  }

  stencil = ApplyStencilOp(face, face.on_pass, stencil);
  if (pipeline.depth_write) stored_depth = depth;
  if (state.color_mask != ColorMask::kNone) {
    WriteColor(state, shader.At(x, y), framebuffer.color.at(x, y));
  }
}

}  // namespace gnomon
