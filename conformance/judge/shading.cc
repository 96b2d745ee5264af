#include "conformance/judge/shading.h"

#include <algorithm>
#include <cmath>

#include "conformance/judge/blending.h"
#include "conformance/judge/phong_bounds.h"
#include "conformance/judge/sample_bounds.h"
#include "reference/frame/phong.h"

namespace gnomon {
namespace {

// A colour that is multiplied or tested before it is stored may keep its fraction until then, so
// its levels must enclose it.
Rounding RoundingOf(const State& state, const VertexFetch& fetch, const Freedoms& freedoms) {
  const bool stored_at_once = TextureCount(state.shader) == 0 && !fetch.call() &&
                              state.alpha.compare == Compare::kAlways &&
                              (state.blend == Blend::kOff || state.blend == Blend::kAdd);
  return stored_at_once ? freedoms.rounding : Rounding::kEitherNeighbour;
}

}  // namespace

ShadingBounds::ShadingBounds(const Playback& playback, const VertexFetch& fetch, std::size_t index,
                             const Footprint& footprint, const Freedoms& freedoms)
    : playback_(&playback),
      footprint_(&footprint),
      texel_snap_(freedoms.texel_snap),
      rounding_(RoundingOf(playback.state(), fetch, freedoms)),
      flat_color_(ToLevels(playback.state().color, rounding_)) {
  const std::array vertices{fetch.VertexAt(3 * index), fetch.VertexAt(3 * index + 1),
                            fetch.VertexAt(3 * index + 2)};
  const std::array corners{fetch.AttributesOf(vertices[0]), fetch.AttributesOf(vertices[1]),
                           fetch.AttributesOf(vertices[2])};
  for (int i = 0; i < 4 + 2 * TextureCount(playback.state().shader); ++i) {
    attributes_[i] = InterpolantOf({corners[0][i], corners[1][i], corners[2][i]});
  }
  // The other built-in shader changes nothing, and a frame that calls any more is unsupported.
  const std::optional<ShaderCall>& call = fetch.call();
  if (!call || call->name != kPhongShader) return;
  phong_ = &*call;
  for (int i = 0; i < kPhongVaryings; ++i) {
    const auto at = [&](int corner) { return fetch.VaryingsOf(vertices[corner])[i]; };
    varyings_.push_back(InterpolantOf({at(0), at(1), at(2)}));
  }
}

ShadingBounds::Interpolant ShadingBounds::InterpolantOf(
    const std::array<double, 3>& corners) const {
  const double largest =
      std::max({std::abs(corners[0]), std::abs(corners[1]), std::abs(corners[2])});
  return {footprint_->PlaneOf(corners), footprint_->PlaneError() * largest};
}

ColorRange ShadingBounds::At(int x, int y) const {
  const State& state = playback_->state();
  if (!UsesVertexColor(state.shader) && phong_ == nullptr) return flat_color_;

  const Linear& inverse_w = footprint_->InverseW();
  const double reach = footprint_->ShadingReach(x, y);
  const double here = inverse_w.At(x + 0.5, y + 0.5);
  if (std::isinf(reach) || here <= reach * inverse_w.Slope()) return kAnyColor;
  const double w = 1 / here;
  const double leverage = reach / (here - reach * inverse_w.Slope());
  // For a = N / q, a(p + d) - a(p) is exactly (grad N - a(p) grad q) . d / q(p + d).
  const auto bound = [&](const Interpolant& each) {
    const double value = each.plane.At(x + 0.5, y + 0.5) * w;
    const double doubt =
        each.error + leverage * (std::abs(each.plane.per_x - value * inverse_w.per_x) +
                                 std::abs(each.plane.per_y - value * inverse_w.per_y));
    return Interval{value - doubt, value + doubt};
  };

  ColorRange color;
  for (int c = 0; c < 4; ++c) color[c] = ToLevels(bound(attributes_[c]), rounding_);
  for (int unit = 0; unit < TextureCount(state.shader); ++unit) {
    const Sampler& sampler = state.samplers[unit];
    const ColorRange texel =
        SampleBounds(playback_->texture(sampler.texture), sampler, bound(attributes_[4 + 2 * unit]),
                     bound(attributes_[5 + 2 * unit]), texel_snap_);
    color = Product(color, texel);
  }
  if (phong_ == nullptr) return color;
  std::array<Interval, kPhongVaryings> varyings;
  std::ranges::transform(varyings_, varyings.begin(), bound);
  return PhongBounds(color, varyings, phong_->constants[0]);
}

}  // namespace gnomon
