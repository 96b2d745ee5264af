#include "reference/raster/plain/plain.h"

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

StoredDepth FragmentDepth(const Pipeline& pipeline, const SnappedTriangle& triangle, int x, int y) {
  const State& state = pipeline.state;
  float depth = triangle.depth.At(x, y);
  if (state.depth_output) depth = pipeline.Scaled(*state.depth_output);
  if (OutputsFetched(state, Plane::kDepth)) {
    depth = pipeline.Scaled(
        static_cast<float>(pipeline.fetched.DepthAt(x + state.fetch->dx, y + state.fetch->dy)));
  }
  const DepthLimits& limits = pipeline.depth_limits;
  return RoundDepth(std::clamp(depth, limits.least, limits.greatest), pipeline.format);
}

StencilFace FragmentFace(const Pipeline& pipeline, const SnappedTriangle& triangle, int x, int y) {
  StencilFace face = pipeline.face(triangle.front);
  if (OutputsFetched(pipeline.state, Plane::kStencil)) {
    const Fetch& fetch = *pipeline.state.fetch;
    face.reference = pipeline.fetched.StencilAt(x + fetch.dx, y + fetch.dy);
  }
  return face;
}

Fate ProcessFragment(const Pipeline& pipeline, const SnappedTriangle& triangle,
                     const PieceShader& shader, int x, int y, Framebuffer& framebuffer) {
  const State& state = pipeline.state;
  StoredDepth& stored_depth = framebuffer.depth.at(x, y);
  if (stored_depth < pipeline.bounds_min || stored_depth > pipeline.bounds_max)
    return Fate::kOutOfBounds;

  if (state.alpha.compare != Compare::kAlways &&
      !Passes(state.alpha.compare, static_cast<float>(shader.At(x, y)[3]), state.alpha.reference)) {
    return Fate::kAlphaFail;
  }

  if (state.alpha_to_coverage && shader.At(x, y)[3] * pipeline.samples < pipeline.sample + 0.5) {
    return Fate::kAlphaFail;
  }

  const StencilFace face = FragmentFace(pipeline, triangle, x, y);
  std::uint8_t& stencil = framebuffer.stencil.at(x, y);
  if (!PassesStencilTest(face, stencil)) {
    stencil = ApplyStencilOp(face, face.on_stencil_fail, stencil);
    return Fate::kStencilFail;
  }

  const StoredDepth depth = FragmentDepth(pipeline, triangle, x, y);
  if (!Passes(pipeline.depth_compare, depth, stored_depth)) {
    stencil = ApplyStencilOp(face, face.on_depth_fail, stencil);
    return Fate::kDepthFail;
  }

  stencil = ApplyStencilOp(face, face.on_pass, stencil);
  if (pipeline.depth_write) stored_depth = depth;
  if (state.color_mask != ColorMask::kNone) {
    WriteColor(state, shader.At(x, y), framebuffer.color.at(x, y));
  }
  return Fate::kPass;
}

void DrawPlain(const Pipeline& pipeline, Framebuffer& framebuffer) {
  ClipPolygon polygon;
  for (std::size_t index = 0; index < pipeline.triangle_count; ++index) {
    ForEachPiece(pipeline, index, polygon,
                 [&](const SnappedTriangle& triangle, const auto& corners) {
                   const PieceShader shader(pipeline, index, triangle, corners);
                   for (int y = triangle.bounds.y; y < triangle.bounds.bottom(); ++y) {
                     for (int x = triangle.bounds.x; x < triangle.bounds.right(); ++x) {
                       if (triangle.Covers(x, y))
                         ProcessFragment(pipeline, triangle, shader, x, y, framebuffer);
                     }
                   }
                 });
  }
}

}  // namespace gnomon
