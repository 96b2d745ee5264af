// PieceShader::At and WriteColor for a vector of fragments, operation for operation.
#if defined(GNOMON_RASTER_COLOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GNOMON_RASTER_COLOR_INL_H
#undef GNOMON_RASTER_COLOR_INL_H
#else
#define GNOMON_RASTER_COLOR_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

#include "reference/raster/tuned/interpolants.h"
#include "reference/raster/tuned/run-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {

// A pixel is one lane, with red in its low byte.
HWY_INLINE std::int32_t* AsLanes(Rgba8* pixels) { return reinterpret_cast<std::int32_t*>(pixels); }

HWY_INLINE std::int32_t WrittenBits(ColorMask mask) {
  Rgba8 bits{};
  for (int channel = 0; channel < 4; ++channel) bits[channel] = Writes(mask, channel) ? 0xff : 0;
  return std::bit_cast<std::int32_t>(bits);
}

// 1 / 255 in two parts, whose products with a byte add up to byte / 255.0 without a division.
inline constexpr double kLevelHigh = 0x0.0101010101p0;
inline constexpr double kLevelLow = 0x1p-40 / 255;
static_assert([] {
  for (int byte = 0; byte < 256; ++byte) {
    if (byte * kLevelHigh + byte * kLevelLow != byte / 255.0) return false;
  }
  return true;
}());

HWY_INLINE DoubleVec ChannelOf(HalfIntVec pixels, int channel) {
  const DoubleVec byte = hn::PromoteTo(
      Doubles(), hn::And(hn::ShiftRightSame(pixels, 8 * channel), hn::Set(HalfInts(), 0xff)));
  return hn::Add(hn::Mul(byte, AllDoubles(kLevelHigh)), hn::Mul(byte, AllDoubles(kLevelLow)));
}

// The colours of a vector of fragments. They are kept in memory, as some targets' vectors cannot be
// members.
struct Colors {
  HWY_INLINE DoubleVec Get(int channel) const {
    return hn::Load(Doubles(), channels[channel].data());
  }
  HWY_INLINE void Set(int channel, DoubleVec value) {
    hn::Store(value, Doubles(), channels[channel].data());
  }

  alignas(64) std::array<std::array<double, kMaxDoubles>, 4> channels;
};

HWY_INLINE HalfIntVec WrapIndices(DoubleVec index, int size, Wrap wrap) {
  if (wrap == Wrap::kRepeat) {
    index = hn::Sub(index, hn::Mul(AllDoubles(size), hn::Floor(hn::Div(index, AllDoubles(size)))));
  }
  return hn::DemoteTo(HalfInts(), hn::Clamp(index, AllDoubles(0), AllDoubles(size - 1)));
}

// Multiplies the colours by the texture at (u, v), which are finite in every lane.
inline void Modulate(const Texture& texture, const Sampler& sampler, DoubleVec u, DoubleVec v,
                     Colors& colors) {
  const auto texels = [&](DoubleVec column, DoubleVec row) HWY_ATTR {
    const HalfIntVec at = hn::Add(
        hn::Mul(WrapIndices(row, texture.height, sampler.wrap), hn::Set(HalfInts(), texture.width)),
        WrapIndices(column, texture.width, sampler.wrap));
    return hn::GatherIndex(HalfInts(), reinterpret_cast<const std::int32_t*>(texture.pixels.data()),
                           at);
  };
  const DoubleVec x = hn::Mul(u, AllDoubles(texture.width));
  const DoubleVec y = hn::Mul(v, AllDoubles(texture.height));
  if (sampler.filter == Filter::kNearest) {
    const HalfIntVec nearest = texels(hn::Floor(x), hn::Floor(y));
    for (int c = 0; c < 4; ++c) colors.Set(c, hn::Mul(colors.Get(c), ChannelOf(nearest, c)));
    return;
  }
  const DoubleVec half = AllDoubles(0.5);
  const DoubleVec left = hn::Floor(hn::Sub(x, half));
  const DoubleVec top = hn::Floor(hn::Sub(y, half));
  const DoubleVec right = hn::Add(left, AllDoubles(1));
  const DoubleVec bottom = hn::Add(top, AllDoubles(1));
  const DoubleVec across = hn::Sub(hn::Sub(x, half), left);
  const DoubleVec down = hn::Sub(hn::Sub(y, half), top);
  const HalfIntVec top_left = texels(left, top);
  const HalfIntVec top_right = texels(right, top);
  const HalfIntVec bottom_left = texels(left, bottom);
  const HalfIntVec bottom_right = texels(right, bottom);
  const auto mix = [](DoubleVec from, DoubleVec to, DoubleVec share)
                       HWY_ATTR { return hn::Add(from, hn::Mul(share, hn::Sub(to, from))); };
  for (int c = 0; c < 4; ++c) {
    const DoubleVec upper = mix(ChannelOf(top_left, c), ChannelOf(top_right, c), across);
    const DoubleVec lower = mix(ChannelOf(bottom_left, c), ChannelOf(bottom_right, c), across);
    colors.Set(c, hn::Mul(colors.Get(c), mix(upper, lower, down)));
  }
}

// For the fragments of row y from column x. An edge function is exact in doubles: see setup.h.
HWY_INLINE void Interpolate(const Pipeline& pipeline, const Interpolants& piece, int x, int y,
                            hn::Mask<Doubles> inside, Colors& colors) {
  const auto weight = [&](int corner, int short_x, int short_y) HWY_ATTR {
    const EdgeFunction& edge = piece.edges[corner];
    const std::int64_t first =
        edge.At(x, y) - (edge.per_x * short_x + edge.per_y * short_y) / kSubpixels;
    const DoubleVec area =
        hn::Add(AllDoubles(static_cast<double>(first)),
                hn::Mul(AllDoubles(static_cast<double>(edge.per_x)), hn::Iota(Doubles(), 0)));
    return hn::Mul(area, AllDoubles(piece.inverse_w[corner]));
  };
  // A lane outside the piece takes equal weights, which keeps its texture coordinates finite.
  DoubleVec a = hn::IfThenElse(inside, weight(0, 0, 0), AllDoubles(1));
  DoubleVec b = hn::IfThenElse(inside, weight(1, 0, 0), AllDoubles(1));
  DoubleVec c = hn::IfThenElse(inside, weight(2, 0, 0), AllDoubles(1));
  if (pipeline.samples > 1) {
    const auto at_center = [&](int corner) HWY_ATTR {
      return weight(corner, SubpixelsToSample(pipeline, 0), SubpixelsToSample(pipeline, 1));
    };
    const DoubleVec sum = hn::Add(hn::Add(at_center(0), at_center(1)), at_center(2));
    const auto before_horizon = hn::And(inside, hn::Gt(sum, AllDoubles(0)));
    a = hn::IfThenElse(before_horizon, at_center(0), a);
    b = hn::IfThenElse(before_horizon, at_center(1), b);
    c = hn::IfThenElse(before_horizon, at_center(2), c);
  }
  const DoubleVec scale = hn::Div(AllDoubles(1), hn::Add(hn::Add(a, b), c));
  const auto attribute = [&](int i) HWY_ATTR {
    const auto& given = piece.attributes;
    return hn::Mul(
        hn::Add(hn::Add(hn::Mul(a, AllDoubles(given[0][i])), hn::Mul(b, AllDoubles(given[1][i]))),
                hn::Mul(c, AllDoubles(given[2][i]))),
        scale);
  };
  for (int channel = 0; channel < 4; ++channel) {
    const DoubleVec value = attribute(channel);
    colors.Set(channel,
               pipeline.samples > 1 ? hn::Clamp(value, AllDoubles(0), AllDoubles(1)) : value);
  }
  for (int unit = 0; unit < TextureCount(pipeline.state.shader); ++unit) {
    const Sampler& sampler = pipeline.state.samplers[unit];
    Modulate(pipeline.playback->texture(sampler.texture), sampler, attribute(4 + 2 * unit),
             attribute(5 + 2 * unit), colors);
  }
}

inline void MultiplyByFetched(const Pipeline& pipeline, const Run& run, Colors& colors) {
  const Fetch& fetch = *pipeline.state.fetch;
  for (std::uint32_t left = run.live; left != 0; left &= left - 1) {
    const int lane = std::countr_zero(left);
    const Color factor =
        FactorOf(fetch, pipeline.fetched, run.x + lane + fetch.dx, run.y + fetch.dy);
    for (int c = 0; c < 4; ++c) colors.channels[c][lane] *= factor[c];
  }
}

template <Blend Mode>
HWY_INLINE DoubleVec Blended(DoubleVec source, DoubleVec alpha, DoubleVec target) {
  switch (Mode) {
    case Blend::kAdd: return hn::Add(source, target);
    case Blend::kAlpha:
      return hn::Add(hn::Mul(source, alpha), hn::Mul(target, hn::Sub(AllDoubles(1), alpha)));
    case Blend::kMultiply: return hn::Mul(source, target);
    case Blend::kOff: break;
  }
  return source;
}

template <Blend Mode>
HWY_INLINE HalfIntVec BlendedPixels(const Colors& colors, HalfIntVec targets) {
  const hn::RebindToUnsigned<Doubles> words;
  const auto level = [&](int channel) HWY_ATTR {
    const DoubleVec value =
        Blended<Mode>(colors.Get(channel), colors.Get(3), ChannelOf(targets, channel));
    const DoubleVec scaled =
        hn::Mul(hn::Clamp(value, AllDoubles(0), AllDoubles(1)), AllDoubles(255));
    return hn::BitCast(words, hn::Add(scaled, AllDoubles(kRounder)));
  };
  const auto packed = hn::Or(hn::Or(level(0), hn::ShiftLeft<8>(level(1))),
                             hn::Or(hn::ShiftLeft<16>(level(2)), hn::ShiftLeft<24>(level(3))));
  return hn::BitCast(HalfInts(), hn::TruncateTo(hn::RebindToUnsigned<HalfInts>(), packed));
}

// Colours the fragments that have passed every test, in order. They wait in a list, so that the
// long chains of arithmetic for several vectors overlap.
class ExactPainter {
 public:
  ExactPainter(const BandWork& work, Image<Rgba8>& target) : work_(work), target_(target) {}

  HWY_INLINE void Add(Run run) {
    const int lanes = LaneCount(Doubles());
    std::size_t size = size_;
    for (; run.live != 0; run.live >>= lanes, run.x += lanes) {
      const std::uint32_t live = run.live & ((1U << lanes) - 1);
      waiting_[size] = {run.piece, run.x, run.y, live};
      size += static_cast<std::size_t>(live != 0);
    }
    size_ = size;
    if (HWY_UNLIKELY(size >= kCapacity)) Flush();
  }

  HWY_NOINLINE void Flush() {
    switch (work_.pipeline->state.blend) {
      case Blend::kOff: FlushWith<Blend::kOff>(); break;
      case Blend::kAdd: FlushWith<Blend::kAdd>(); break;
      case Blend::kAlpha: FlushWith<Blend::kAlpha>(); break;
      case Blend::kMultiply: FlushWith<Blend::kMultiply>(); break;
    }
    size_ = 0;
  }

 private:
  static constexpr std::size_t kCapacity = 64;

  // Leaves each vector's colours in colors_.
  HWY_NOINLINE void Shade() {
    const Pipeline& pipeline = *work_.pipeline;
    for (std::size_t i = 0; i < size_; ++i) {
      const Run& run = waiting_[i];
      if (UsesVertexColor(pipeline.state.shader)) {
        if (std::exchange(piece_, run.piece) != run.piece)
          interpolants_ = InterpolantsOf(work_, run.piece);
        Interpolate(pipeline, interpolants_, run.x, run.y, MaskOf(Doubles(), run.live), colors_[i]);
      } else {
        for (int c = 0; c < 4; ++c) colors_[i].Set(c, AllDoubles(pipeline.state.color[c]));
      }
      if (pipeline.state.fetch) MultiplyByFetched(pipeline, run, colors_[i]);
    }
  }

  template <Blend Mode>
  void FlushWith() {
    Shade();
    const HalfInts ints;
    const HalfIntVec written = hn::Set(ints, WrittenBits(work_.pipeline->state.color_mask));
    for (std::size_t i = 0; i < size_; ++i) {
      const Run& run = waiting_[i];
      std::int32_t* const pixels = AsLanes(&target_.at(run.x, run.y));
      const HalfIntVec targets = hn::LoadU(ints, pixels);
      const HalfIntVec changed = hn::IfThenElseZero(MaskOf(ints, run.live), written);
      hn::StoreU(hn::Or(hn::And(changed, BlendedPixels<Mode>(colors_[i], targets)),
                        hn::AndNot(changed, targets)),
                 ints, pixels);
    }
  }

  const BandWork& work_;
  Image<Rgba8>& target_;
  std::size_t size_ = 0;
  int piece_ = -1;  // Whose interpolants are held.
  Interpolants interpolants_;
  std::array<Run, kCapacity + 32> waiting_;  // Each as long as a vector of doubles.
  std::array<Colors, kCapacity + 32> colors_;
};

}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
