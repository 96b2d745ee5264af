#pragma once

#include <array>

#include "reference/frame/api_rules.h"
#include "reference/frame/playback.h"
#include "reference/frame/shader_table.h"
#include "reference/raster/plain/depth.h"
#include "reference/raster/plain/options.h"

namespace gnomon {

// One draw, with its state worked out into what the stages read.
struct Pipeline {
  Pipeline(const Playback& source, const Draw& draw, const RasterOptions& raster_options)
      : playback(&source),
        state(source.state()),
        options(&raster_options),
        fetch(source, draw),
        triangle_count(draw.count / 3),
        format(source.frame().target.depth_format.value_or(raster_options.depth_format)),
        viewport(ViewportOf(state, source.frame().target)),
        drawable(DrawableRect(state, source.frame().target)),
        front(EffectiveFace(state.stencil, true, source.frame().api)),
        back(EffectiveFace(state.stencil, false, source.frame().api)),
        depth_compare(state.depth.test ? state.depth.compare : Compare::kAlways),
        depth_write(state.depth.test && state.depth.write),
        depth_limits{Scaled(state.depth.clamp ? state.depth.range_min : 0),
                     Scaled(state.depth.clamp ? state.depth.range_max : 1)},
        bounds_min(EncodeDepth(state.depth.bounds_test ? state.depth.bounds_min : 0, format)),
        bounds_max(EncodeDepth(state.depth.bounds_test ? state.depth.bounds_max : 1, format)) {
    if (!draw.shader) return;
    const ShaderTable& table = options->shaders != nullptr ? *options->shaders : BuiltInShaders();
    table_shader = &table.EntryFor(*draw.shader);
  }

  const StencilFace& face(bool is_front) const { return is_front ? front : back; }
  float Scaled(float depth) const { return static_cast<float>(depth * DepthScale(format)); }

  // Whether any fragment's colour matters.
  bool NeedsShading() const {
    return state.color_mask != ColorMask::kNone || state.alpha.compare != Compare::kAlways;
  }

  const Playback* playback;
  State state;
  const RasterOptions* options;
  VertexFetch fetch;
  std::size_t triangle_count;
  DepthFormat format;
  Rect viewport;
  Rect drawable;
  StencilFace front;
  StencilFace back;
  Compare depth_compare;
  bool depth_write;
  DepthLimits depth_limits;
  StoredDepth bounds_min;
  StoredDepth bounds_max;
  const ShaderEntry* table_shader = nullptr;
};

}  // namespace gnomon
