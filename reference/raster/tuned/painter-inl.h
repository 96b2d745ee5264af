// Colours runs of fragments. Plain vertex colours are estimated in floats, and the exact arithmetic
// is left for what the estimate cannot settle.
#if defined(GNOMON_RASTER_PAINTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GNOMON_RASTER_PAINTER_INL_H
#undef GNOMON_RASTER_PAINTER_INL_H
#else
#define GNOMON_RASTER_PAINTER_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>

#include "reference/raster/tuned/color-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {

// Byte by byte, with saturation.
HWY_INLINE IntVec AddPixels(IntVec a, IntVec b) {
#if HWY_TARGET == HWY_SCALAR  // Its one lane cannot be split.
  IntVec sum = AllInts(0);
  for (int shift = 0; shift < 32; shift += 8) {
    const auto byte = [&](IntVec of) {
      return hn::And(hn::ShiftRightSame(of, shift), AllInts(0xff));
    };
    sum = hn::Or(sum, hn::ShiftLeftSame(hn::Min(hn::Add(byte(a), byte(b)), AllInts(0xff)), shift));
  }
  return sum;
#else
  const hn::Repartition<std::uint8_t, Ints> bytes;
  return hn::BitCast(Ints(), hn::SaturatedAdd(hn::BitCast(bytes, a), hn::BitCast(bytes, b)));
#endif
}

// Moves the level in an estimate's bits to a channel's byte.
template <int Channel>
HWY_INLINE IntVec LevelInPixel(IntVec estimate) {
  constexpr int kUp = 8 * Channel - ColorEstimate::kFractionBits;
  const IntVec byte = AllInts(static_cast<int>(0xffU << (8 * Channel)));
  if constexpr (kUp > 0) {
    return hn::And(hn::ShiftLeft<kUp>(estimate), byte);
  } else {
    return hn::And(hn::ShiftRight<-kUp>(estimate), byte);
  }
}

// Of a run's fragments, those whose lit share is surely 1, and those for which it is surely 0.
struct WholeShares {
  std::uint32_t lit = 0;
  std::uint32_t dark = 0;
};

inline WholeShares WholeSharesOf(const Pipeline& pipeline, const Run& run) {
  const Fetch& fetch = *pipeline.state.fetch;
  const Rect& bounds = pipeline.fetched.bounds;
  const int left = run.x + fetch.dx - fetch.radius;
  const int right = left + 2 * fetch.radius + 32 - std::countl_zero(run.live);
  if (left < 0 || right > bounds.width) return {};
  WholeShares shares{~0U, ~0U};
  for (int down = -fetch.radius; down <= fetch.radius; ++down) {
    const int y = std::clamp(run.y + fetch.dy + down, 0, bounds.height - 1);
    const std::uint8_t* const counts = &pipeline.fetched.texels->stencil.at(left, y);
    for (int x = 0; x <= 2 * fetch.radius; ++x) {
      const std::uint32_t lit =
          BitsOf(RunBytes(), hn::Eq(hn::LoadU(RunBytes(), counts + x), AllBytes(fetch.lit)));
      shares = {shares.lit & lit, shares.dark & ~lit};
    }
  }
  return shares;
}

// Away from a tie, adding and then rounding is rounding and then adding.
inline bool CanEstimate(const State& state) {
  return state.shader == Shader::kGouraud &&
         (state.blend == Blend::kOff || state.blend == Blend::kAdd) &&
         (!state.fetch || state.fetch->use == FetchUse::kLitShare);
}

// Colours the runs in order. They wait in a list, so that the arithmetic for several overlaps.
class Painter {
 public:
  Painter(const BandWork& work, Image<Rgba8>& target)
      : work_(work), target_(target), exact_(work, target) {}

  HWY_INLINE void Add(const Run& run) {
    const std::size_t size = size_;
    waiting_[size] = run;
    size_ = size + static_cast<std::size_t>(run.live != 0);
    if (HWY_UNLIKELY(size_ == kCapacity)) Flush();
  }

  HWY_NOINLINE void Flush() {
    const std::span<const Run> runs(waiting_.data(), std::exchange(size_, 0));
    if (!CanEstimate(work_.pipeline->state)) {
      for (const Run& run : runs) exact_.Add(run);
      exact_.Flush();
    } else if (work_.pipeline->samples > 1) {
      Estimate<true>(runs);
    } else {
      Estimate<false>(runs);
    }
  }

 private:
  static constexpr std::size_t kCapacity = 128;

  // With several samples a centre may lie outside the piece, so its colour is Clamped.
  template <bool Clamped>
  HWY_NOINLINE void Estimate(std::span<const Run> runs) {
    std::array<int, kCapacity> pieces;
    std::array<std::uint8_t, kCapacity> places;  // Of each run's piece among them.
    std::size_t count = 0;
    int last = -1;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      pieces[count] = runs[i].piece;
      count += static_cast<std::size_t>(std::exchange(last, runs[i].piece) != runs[i].piece);
      places[i] = static_cast<std::uint8_t>(count - 1);
    }
    std::array<ColorEstimate, kCapacity> estimates;
    for (std::size_t i = 0; i < count; ++i) EstimateColors(work_, pieces[i], estimates[i]);

    const State& state = work_.pipeline->state;
    const bool fetches = state.fetch.has_value();
    const std::int32_t written = WrittenBits(state.color_mask);
    const Target target{AsLanes(target_.pixels.data()), target_.width, written,
                        state.blend == Blend::kOff ? written : 0};
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const ColorEstimate& estimate = estimates[places[i]];
      Run left = runs[i];
      if (HWY_UNLIKELY(fetches)) left.live = PaintAllButLit(left);
      if (estimate.doubt != ColorEstimate::kUseless) {
        left = estimate.has_alpha ? PaintWhileSure<Clamped, true>(estimate, left, target)
                                  : PaintWhileSure<Clamped, false>(estimate, left, target);
      }
      if (HWY_UNLIKELY(left.live != 0)) PaintExactly(left);
    }
  }

  struct Target {
    std::int32_t* pixels;
    std::ptrdiff_t pitch;
    std::int32_t written;   // The bits of a pixel.
    std::int32_t replaced;  // Those of them whose old value is not added to.
  };

  // Returns the run from the first vector that is in doubt. MulAdd's rounding varies by target, but
  // within the estimate's bound, so no pixel depends on it.
  template <bool Clamped, bool HasAlpha>
  static HWY_INLINE Run PaintWhileSure(const ColorEstimate& estimate, Run run,
                                       const Target& target) {
    const Floats floats;
    const auto all = [&](float value) HWY_ATTR { return hn::Set(floats, value); };
    const auto subpixels = [&](int pixel, int at_origin) HWY_ATTR {
      return hn::ConvertTo(floats, AllInts(pixel * kSubpixels + at_origin));
    };
    const FloatVec v = subpixels(run.y, estimate.v_at_origin);
    FloatVec u =
        hn::MulAdd(hn::Iota(floats, 0), all(kSubpixels), subpixels(run.x, estimate.u_at_origin));
    std::int32_t* pixels = target.pixels + run.y * target.pitch + run.x;
    const int lanes = LaneCount(floats);
    do {
      const FloatVec weight = hn::MulAdd(all(estimate.weight_per_u), u,
                                         hn::MulAdd(all(estimate.weight_per_v), v, all(1)));
      const FloatVec scale = hn::Div(all(1), weight);
      IntVec least_fraction = AllInts(ColorEstimate::kUseless - 1);
      const auto channel = [&](int c) HWY_ATTR {
        const FloatVec sum =
            hn::MulAdd(all(estimate.per_u[c]), u, hn::Mul(all(estimate.per_v[c]), v));
        FloatVec level = hn::MulAdd(sum, scale, all(estimate.at_corner[c]));
        constexpr float kZero = ColorEstimate::kLevelZero;
        if (Clamped) level = hn::Clamp(level, all(kZero), all(kZero + 255));
        const IntVec bits = hn::BitCast(Ints(), level);
        least_fraction =
            hn::Min(least_fraction, hn::And(bits, AllInts(ColorEstimate::kUseless - 1)));
        return bits;
      };
      IntVec source = LevelInPixel<0>(channel(0));
      source = hn::Or(source, LevelInPixel<1>(channel(1)));
      source = hn::Or(source, LevelInPixel<2>(channel(2)));
      if (HasAlpha) source = hn::Or(source, LevelInPixel<3>(channel(3)));
      const IntMask doubtful = hn::Lt(least_fraction, AllInts(estimate.doubt));
      if (HWY_UNLIKELY((BitsOf(Ints(), doubtful) & run.live) != 0)) break;
      const IntMask live = MaskOf(Ints(), run.live);
      const IntVec old =
          hn::AndNot(hn::IfThenElseZero(live, AllInts(target.replaced)), hn::LoadU(Ints(), pixels));
      hn::StoreU(AddPixels(old, hn::IfThenElseZero(live, hn::And(source, AllInts(target.written)))),
                 Ints(), pixels);
      u = hn::Add(u, all(static_cast<float>(lanes * kSubpixels)));
      pixels += lanes;
      run.x += lanes;
      run.live >>= lanes;
    } while (run.live != 0);
    return run;
  }

  // Returns the fragments that it leaves, whose colour the fetch does not change.
  HWY_NOINLINE std::uint32_t PaintAllButLit(Run run) {
    const WholeShares shares = WholeSharesOf(*work_.pipeline, run);
    const std::uint32_t lit = run.live & shares.lit;
    run.live ^= lit;
    if (work_.pipeline->state.blend == Blend::kAdd) run.live &= ~shares.dark;
    if (run.live != 0) PaintExactly(run);
    return lit;
  }

  HWY_NOINLINE void PaintExactly(Run run) {
    exact_.Add(run);
    exact_.Flush();
  }

  const BandWork& work_;
  Image<Rgba8>& target_;
  std::size_t size_ = 0;
  std::array<Run, kCapacity> waiting_;
  ExactPainter exact_;
};

}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
