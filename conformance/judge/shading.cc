#include "conformance/judge/shading.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "conformance/judge/phong_bounds.h"
#include "reference/frame/phong.h"

namespace gnomon {
namespace {

constexpr LevelRange kAnyLevel{0, 255};
constexpr ColorRange kAnyColor{kAnyLevel, kAnyLevel, kAnyLevel, kAnyLevel};
constexpr ColorRange kNoColor{{{255, 0}, {255, 0}, {255, 0}, {255, 0}}};

// Past this many texels of doubt along an axis, a sample is not worth bounding.
constexpr double kMaxTexelDoubt = 16;

LevelRange Levels(int lo, int hi) {
  return {static_cast<std::uint8_t>(std::clamp(lo, 0, 255)),
          static_cast<std::uint8_t>(std::clamp(hi, 0, 255))};
}

LevelRange Sum(const LevelRange& a, const LevelRange& b) {
  return Levels(a.lo + b.lo, a.hi + b.hi);
}

LevelRange Product(const LevelRange& a, const LevelRange& b) {
  return Levels(a.lo * b.lo / 255, (a.hi * b.hi + 254) / 255);
}

LevelRange AlphaBlend(const LevelRange& source, const LevelRange& target, const LevelRange& alpha) {
  const auto at = [&](int share) {
    return Sum(Product(source, Levels(share, share)),
               Product(target, Levels(255 - share, 255 - share)));
  };
  LevelRange hull = at(alpha.lo);
  for (int share = alpha.hi; std::cmp_greater(share, alpha.lo); --share)
    hull = Hull(hull, at(share));
  return hull;
}

const Rgba8& TexelAt(const Texture& texture, Wrap wrap, double column, double row) {
  const auto index = [wrap](double at, int size) {
    if (wrap == Wrap::kClamp) return static_cast<int>(std::clamp<double>(at, 0, size - 1));
    return (static_cast<int>(std::fmod(at, size)) + size) % size;
  };
  return texture.at(index(column, texture.width), index(row, texture.height));
}

ColorRange TexelHull(const Texture& texture, Wrap wrap, const Interval& xs, const Interval& ys) {
  ColorRange hull = kNoColor;
  const double left = std::floor(xs.lo);
  const double top = std::floor(ys.lo);
  for (int row = 0; top + row <= ys.hi; ++row) {
    for (int column = 0; left + column <= xs.hi; ++column) {
      const Rgba8& texel = TexelAt(texture, wrap, left + column, top + row);
      for (int c = 0; c < 4; ++c) hull[c] = Hull(hull[c], {texel[c], texel[c]});
    }
  }
  return hull;
}

// The ends of the interval and the whole numbers between: where a bilinear sample has its extremes.
std::vector<double> Knots(const Interval& interval) {
  std::vector<double> knots{interval.lo};
  while (knots.back() < interval.hi) {
    knots.push_back(std::min(std::floor(knots.back()) + 1, interval.hi));
  }
  return knots;
}

// Coordinates count texel centres.
ColorRange BilinearHull(const Texture& texture, Wrap wrap, const Interval& xs, const Interval& ys) {
  ColorRange hull = kNoColor;
  const std::vector<double> columns = Knots(xs);
  for (const double y : Knots(ys)) {
    for (const double x : columns) {
      const double left = std::floor(x);
      const double top = std::floor(y);
      const std::array corners{
          TexelAt(texture, wrap, left, top), TexelAt(texture, wrap, left + 1, top),
          TexelAt(texture, wrap, left, top + 1), TexelAt(texture, wrap, left + 1, top + 1)};
      for (int c = 0; c < 4; ++c) {
        const double level = std::lerp(std::lerp(corners[0][c], corners[1][c], x - left),
                                       std::lerp(corners[2][c], corners[3][c], x - left), y - top);
        // One rounding for each axis, which cannot lead outside the four texels.
        const auto [least, most] =
            std::minmax({corners[0][c], corners[1][c], corners[2][c], corners[3][c]});
        hull[c] =
            Hull(hull[c], Levels(std::max<int>(least, static_cast<int>(level) - 1),
                                 std::min<int>(most, static_cast<int>(std::ceil(level)) + 1)));
      }
    }
  }
  return hull;
}

ColorRange SampleHull(const Texture& texture, const Sampler& sampler, const Interval& u,
                      const Interval& v, double snap) {
  const double shift = sampler.filter == Filter::kBilinear ? 0.5 : 0;
  const Interval xs{u.lo * texture.width - shift - snap, u.hi * texture.width - shift + snap};
  const Interval ys{v.lo * texture.height - shift - snap, v.hi * texture.height - shift + snap};
  // The interpolation's error grows with the coordinate, so this also keeps it below 2^24.
  if (xs.hi - xs.lo > kMaxTexelDoubt || ys.hi - ys.lo > kMaxTexelDoubt) return kAnyColor;
  return sampler.filter == Filter::kBilinear ? BilinearHull(texture, sampler.wrap, xs, ys)
                                             : TexelHull(texture, sampler.wrap, xs, ys);
}

}  // namespace

ShadingBounds::ShadingBounds(const Playback& playback, const VertexFetch& fetch, std::size_t index,
                             const Footprint& footprint, const Freedoms& freedoms)
    : playback_(&playback), footprint_(&footprint), texel_snap_(freedoms.texel_snap) {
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
  if (!UsesVertexColor(state.shader) && phong_ == nullptr) return ToLevels(state.color);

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
  for (int c = 0; c < 4; ++c) color[c] = ToLevels(bound(attributes_[c]));
  for (int unit = 0; unit < TextureCount(state.shader); ++unit) {
    const Sampler& sampler = state.samplers[unit];
    const ColorRange texel =
        SampleHull(playback_->texture(sampler.texture), sampler, bound(attributes_[4 + 2 * unit]),
                   bound(attributes_[5 + 2 * unit]), texel_snap_);
    for (int c = 0; c < 4; ++c) color[c] = Product(color[c], texel[c]);
  }
  if (phong_ == nullptr) return color;
  std::array<Interval, kPhongVaryings> varyings;
  std::ranges::transform(varyings_, varyings.begin(), bound);
  return PhongBounds(color, varyings, phong_->constants[0]);
}

ColorRange Blended(const State& state, const ColorRange& source, const ColorRange& target) {
  ColorRange result = target;
  for (int c = 0; c < 4; ++c) {
    if (!Writes(state.color_mask, c)) continue;
    switch (state.blend) {
      case Blend::kOff: result[c] = source[c]; break;
      case Blend::kAdd: result[c] = Sum(source[c], target[c]); break;
      case Blend::kAlpha: result[c] = AlphaBlend(source[c], target[c], source[3]); break;
      case Blend::kMultiply: result[c] = Product(source[c], target[c]); break;
    }
  }
  return result;
}

}  // namespace gnomon
