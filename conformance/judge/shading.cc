#include "conformance/judge/shading.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

#include "conformance/judge/blending.h"
#include "reference/frame/phong.h"

namespace gnomon {
namespace {

// Above the rounding of the few operations in double, here and in the shader.
constexpr double kArithmetic = 1e-12;

// The unit vectors within `doubt` of `centre`.
struct Cone {
  Vec3d centre{};
  double doubt = 0;
};

// The directions of a and b differ by at most 2 |a - b| / (|a| + |b|), which is the inequality of
// Dunkl and Williams.
Cone ConeOf(std::span<const Interval> box) {
  const Vec3d lo{box[0].lo, box[1].lo, box[2].lo};
  const Vec3d hi{box[0].hi, box[1].hi, box[2].hi};
  const double length = Length(lo + hi) / 2;
  const double radius = Length(hi - lo) / 2;
  return {Normalize(lo + hi), radius < length ? 2 * radius / (2 * length - radius) : 2};
}

Interval Cosine(double centre, double doubt) {
  return {std::clamp(centre - doubt - kArithmetic, 0.0, 1.0),
          std::clamp(centre + doubt + kArithmetic, 0.0, 1.0)};
}

}  // namespace

ColorRange PhongBounds(const ColorRange& color, std::span<const Interval> varyings,
                       float shininess) {
  const Cone normal = ConeOf(varyings);
  const Cone light = ConeOf(varyings.subspan(3));
  const Cone eye = ConeOf(varyings.subspan(6));
  const double facing = Dot(normal.centre, light.centre);
  const Interval diffuse = Cosine(facing, normal.doubt + light.doubt);
  // A mirror that turns moves the ray by twice as much.
  const Interval mirrored =
      Cosine(2 * facing * Dot(normal.centre, eye.centre) - Dot(light.centre, eye.centre),
             2 * normal.doubt + light.doubt + eye.doubt);
  const double power = std::floor(std::clamp<double>(shininess, 1, kMaxShininess));
  const Interval highlight{diffuse.lo > 0 ? std::pow(mirrored.lo, power) : 0,
                           diffuse.hi > 0 ? std::pow(mirrored.hi, power) : 0};

  ColorRange result = color;
  for (int c = 0; c < 3; ++c) {
    const Interval& tint = varyings[9 + c];
    result[c] = ToLevels(Interval{
        color[c].lo * diffuse.lo / 255 + std::min(tint.lo * highlight.lo, tint.lo * highlight.hi),
        color[c].hi * diffuse.hi / 255 + std::max(tint.hi * highlight.lo, tint.hi * highlight.hi)});
  }
  return result;
}

namespace {

constexpr ColorRange kNoColor{{{255, 0}, {255, 0}, {255, 0}, {255, 0}}};

// Past this many texels of doubt along an axis, a sample is not worth bounding.
constexpr double kMaxTexelDoubt = 16;

// The interpolation's error grows with the coordinate, so the second test only guards the casts.
bool WorthBounding(const Interval& texels) {
  return texels.hi - texels.lo <= kMaxTexelDoubt && std::abs(texels.lo) < 0x1p30;
}

int Wrapped(int index, int size, Wrap wrap) {
  if (index >= 0 && index < size) return index;
  if (wrap == Wrap::kClamp) return index < 0 ? 0 : size - 1;
  const int rest = index % size;
  return rest < 0 ? rest + size : rest;
}

ColorRange NearestHull(const Texture& texture, Wrap wrap, const Interval& xs, const Interval& ys) {
  ColorRange hull = kNoColor;
  for (int row = FloorToInt(ys.lo); row <= ys.hi; ++row) {
    for (int column = FloorToInt(xs.lo); column <= xs.hi; ++column) {
      const Rgba8& texel =
          texture.at(Wrapped(column, texture.width, wrap), Wrapped(row, texture.height, wrap));
      for (int c = 0; c < 4; ++c) hull[c] = Hull(hull[c], {texel[c], texel[c]});
    }
  }
  return hull;
}

// Two neighbouring texels along an axis. A bilinear sample has its extremes at the ends of an
// interval and at the whole numbers between, and `weights` are the first and last of those here.
struct Cell {
  int first = 0;
  int second = 0;
  Interval weights{};
};

Cell CellAt(int index, const Interval& within, int size, Wrap wrap) {
  const double start = std::max<double>(within.lo, index);
  const double end = within.hi < index + 1 ? within.hi : start;
  return {Wrapped(index, size, wrap), Wrapped(index + 1, size, wrap), {start - index, end - index}};
}

double Mix(double a, double b, double weight) { return a + weight * (b - a); }

// Coordinates count texel centres.
ColorRange BilinearHull(const Texture& texture, Wrap wrap, const Interval& xs, const Interval& ys) {
  ColorRange hull = kNoColor;
  for (int row = FloorToInt(ys.lo); row <= ys.hi; ++row) {
    const Cell y = CellAt(row, ys, texture.height, wrap);
    for (int column = FloorToInt(xs.lo); column <= xs.hi; ++column) {
      const Cell x = CellAt(column, xs, texture.width, wrap);
      const std::array texels{texture.at(x.first, y.first), texture.at(x.second, y.first),
                              texture.at(x.first, y.second), texture.at(x.second, y.second)};
      for (int c = 0; c < 4; ++c) {
        const auto [least, most] =
            std::minmax<int>({texels[0][c], texels[1][c], texels[2][c], texels[3][c]});
        Range<int> levels{least, most};
        if (least < most) {
          const auto down = [&](double across) {
            const double top = Mix(texels[0][c], texels[1][c], across);
            const double bottom = Mix(texels[2][c], texels[3][c], across);
            const double a = Mix(top, bottom, y.weights.lo);
            const double b = Mix(top, bottom, y.weights.hi);
            return Interval{std::min(a, b), std::max(a, b)};
          };
          const Interval exact = Hull(down(x.weights.lo), down(x.weights.hi));
          // One rounding for each axis, which cannot lead outside the four texels.
          const Range<int> rounded = EitherNeighbour<int>(exact.lo, exact.hi, 1);
          levels = {std::max(least, rounded.lo - 1), std::min(most, rounded.hi + 1)};
        }
        hull[c] = Hull(
            hull[c], {static_cast<std::uint8_t>(levels.lo), static_cast<std::uint8_t>(levels.hi)});
      }
    }
  }
  return hull;
}

}  // namespace

ColorRange SampleBounds(const Texture& texture, const Sampler& sampler, const Interval& u,
                        const Interval& v, double snap) {
  const double shift = sampler.filter == Filter::kBilinear ? 0.5 : 0;
  const Interval xs{u.lo * texture.width - shift - snap, u.hi * texture.width - shift + snap};
  const Interval ys{v.lo * texture.height - shift - snap, v.hi * texture.height - shift + snap};
  if (!WorthBounding(xs) || !WorthBounding(ys)) return kAnyColor;
  return sampler.filter == Filter::kBilinear ? BilinearHull(texture, sampler.wrap, xs, ys)
                                             : NearestHull(texture, sampler.wrap, xs, ys);
}

namespace {

// As ToLevels of each channel, whose ends are from 0 to 1.
template <Rounding Way>
ColorRange LevelsOf(const std::array<double, 4>& least, const std::array<double, 4>& most) {
  std::array<int, 4> both{};
#pragma GCC unroll 1
  for (int c = 0; c < 4; ++c) {
    const Range<int> levels = ToFixed<int>({least[c], most[c]}, 255, Way);
    both[c] = levels.lo + 256 * levels.hi;
  }
  std::array<std::uint16_t, 4> pairs{};
  std::ranges::copy(both, pairs.begin());
  static_assert(std::endian::native == std::endian::little);
  return std::bit_cast<ColorRange>(pairs);
}

// A colour that is multiplied or tested before it is stored may keep its fraction until then, so
// its levels must enclose it.
Rounding RoundingOf(const State& state, const VertexFetch& fetch, const Freedoms& freedoms) {
  const bool stored_at_once = TextureCount(state.shader) == 0 && !fetch.call() && !state.fetch &&
                              !state.alpha_to_coverage && state.alpha.compare == Compare::kAlways &&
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
      varies_(UsesVertexColor(playback.state().shader) ||
              (fetch.call() && fetch.call()->name == kPhongShader)),
      flat_color_(ToLevels(playback.state().color, rounding_)) {
  if (!varies_) return;
  const std::array vertices{fetch.VertexAt(3 * index), fetch.VertexAt(3 * index + 1),
                            fetch.VertexAt(3 * index + 2)};
  const std::array corners{fetch.AttributesOf(vertices[0]), fetch.AttributesOf(vertices[1]),
                           fetch.AttributesOf(vertices[2])};
  const auto attribute = [&](int i) {
    return InterpolantOf({corners[0][i], corners[1][i], corners[2][i]});
  };
  for (int c = 0; c < 4; ++c) color_.Set(c, attribute(c));
  for (int i = 0; i < 2 * TextureCount(playback.state().shader); ++i)
    coordinates_[i] = attribute(4 + i);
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

ColorRange ShadingBounds::InterpolatedAt(int x, int y) const {
  const State& state = playback_->state();
  const Linear& inverse_w = footprint_->InverseW();
  const Footprint::Shaded at = footprint_->ShadedAt(x, y);
  const double reach = at.reach;
  const double here = inverse_w.At(at.x, at.y);
  if (std::isinf(reach) || here <= reach * inverse_w.Slope()) return kAnyColor;
  const double w = 1 / here;
  const double leverage = reach / (here - reach * inverse_w.Slope());
  // For a = N / q, a(p + d) - a(p) is exactly (grad N - a(p) grad q) . d / q(p + d).
  const auto bound = [&](const Interpolant& each) {
    const double value = each.plane.At(at.x, at.y) * w;
    const double doubt =
        each.error + leverage * (std::abs(each.plane.per_x - value * inverse_w.per_x) +
                                 std::abs(each.plane.per_y - value * inverse_w.per_y));
    return Interval{value - doubt, value + doubt};
  };

  // The loops are left whole and apart, so that the compiler takes the channels together.
  std::array<double, 4> least{};
  std::array<double, 4> most{};
#pragma GCC unroll 1
  for (int c = 0; c < 4; ++c) {
    const Interval value = bound(color_[c]);
    least[c] = Clamped(value.lo, 0, 1);
    most[c] = Clamped(value.hi, 0, 1);
  }
  ColorRange color = rounding_ == Rounding::kNearest
                         ? LevelsOf<Rounding::kNearest>(least, most)
                         : LevelsOf<Rounding::kEitherNeighbour>(least, most);
  for (std::size_t unit = 0; std::cmp_less(unit, TextureCount(state.shader)); ++unit) {
    const Sampler& sampler = state.samplers[unit];
    const ColorRange texel =
        SampleBounds(playback_->texture(sampler.texture), sampler, bound(coordinates_[2 * unit]),
                     bound(coordinates_[2 * unit + 1]), texel_snap_);
    color = Product(color, texel);
  }
  if (phong_ == nullptr) return color;
  std::array<Interval, kPhongVaryings> varyings;
  std::ranges::transform(varyings_, varyings.begin(), bound);
  return PhongBounds(color, varyings, phong_->constants[0]);
}

}  // namespace gnomon
