#pragma once

#include <array>

#include "reference/frame/api_rules.h"
#include "reference/frame/playback.h"
#include "reference/frame/shader_table.h"
#include "reference/raster/plain/depth.h"
#include "reference/raster/plain/options.h"
#include "reference/raster/plain/surface_store.h"

namespace gnomon {

// What State::fetch reads.
struct FetchedPlane {
  const Texels* texels = nullptr;
  Rect bounds{};
  DepthFormat format = DepthFormat::kD24S8;

  template <class Pixel>
  Pixel At(const Image<Pixel>& image, int x, int y) const {
    return image.at(std::clamp(x, 0, bounds.width - 1), std::clamp(y, 0, bounds.height - 1));
  }
  double DepthAt(int x, int y) const { return DepthValue(At(texels->depth, x, y), format); }
  std::uint8_t StencilAt(int x, int y) const { return At(texels->stencil, x, y); }
};

// One draw on one sheet that its sample mask covers, with its state worked out into what the stages
// read.
struct Pipeline {
  Pipeline(const Playback& source, const Draw& draw, const RasterOptions& raster_options,
           SurfaceStore& surfaces, int drawn_sample = 0)
      : playback(&source),
        state(EffectiveState(source.state(), source.binding())),
        options(&raster_options),
        fetch(source, draw),
        triangle_count(draw.count / 3),
        format(source.bound().depth_format.value_or(raster_options.depth_format)),
        samples(source.bound().samples),
        sample(drawn_sample),
        position(PositionOf(raster_options.sample_positions, samples, sample)),
        viewport(ViewportOf(state, source.bound())),
        drawable(DrawableRect(state, source.bound())),
        front(EffectiveFace(state.stencil, true, source.frame().api)),
        back(EffectiveFace(state.stencil, false, source.frame().api)),
        depth_compare(state.depth.test ? state.depth.compare : Compare::kAlways),
        depth_write(state.depth.test && state.depth.write),
        depth_limits{Scaled(KeepsToRange() ? state.depth.range_min : 0),
                     Scaled(KeepsToRange() ? state.depth.range_max : 1)},
        bounds_min(EncodeDepth(state.depth.bounds_test ? state.depth.bounds_min : 0, format)),
        bounds_max(EncodeDepth(state.depth.bounds_test ? state.depth.bounds_max : 1, format)) {
    state.sample_mask = 0xff;
    if (state.fetch) {
      const Slice slice = SliceOf(*state.fetch);
      fetched = {&surfaces.TexelsOf(slice), BoundsOf(source.frame(), slice),
                 surfaces.FormatOf(slice)};
    }
    if (!draw.shader) return;
    const ShaderTable& table = options->shaders != nullptr ? *options->shaders : BuiltInShaders();
    table_shader = &table.EntryFor(*draw.shader);
  }

  const StencilFace& face(bool is_front) const { return is_front ? front : back; }
  bool KeepsToRange() const { return state.depth.clamp || OutputsDepth(state); }
  float Scaled(float depth) const { return static_cast<float>(depth * DepthScale(format)); }

  // Whether any fragment's colour matters.
  bool NeedsShading() const {
    return state.color_mask != ColorMask::kNone || state.alpha.compare != Compare::kAlways ||
           state.alpha_to_coverage;
  }

  const Playback* playback;
  State state;
  const RasterOptions* options;
  VertexFetch fetch;
  std::size_t triangle_count;
  DepthFormat format;
  int samples;
  int sample;
  SamplePosition position;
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
  FetchedPlane fetched{};
};

}  // namespace gnomon
