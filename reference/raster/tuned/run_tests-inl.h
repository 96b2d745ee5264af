// The tests of ProcessFragment for a run of up to 32 fragments, each of which is a bit.
#if defined(GNOMON_RASTER_RUN_TESTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GNOMON_RASTER_RUN_TESTS_INL_H
#undef GNOMON_RASTER_RUN_TESTS_INL_H
#else
#define GNOMON_RASTER_RUN_TESTS_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>
#include <limits>

#include "reference/frame/stencil_rules.h"
#include "reference/raster/tuned/run-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {

class StencilTest {
 public:
  explicit StencilTest(const StencilFace& face) : face_(face) {
    // The stored values that pass, or else those that fail, form a range about the reference.
    const auto as_equal = [&](int order) {
      return Passes(face.compare, order, 0) == Passes(face.compare, 0, 0);
    };
    const auto reference = static_cast<std::uint8_t>(face.reference & face.read_mask);
    least_ = as_equal(1) ? 0 : reference;
    greatest_ = as_equal(-1) ? 0xff : reference;
    flipped_ = Passes(face.compare, 0, 0) ? 0 : ~0U;
    if (face.write_mask == 0)
      face_.on_pass = face_.on_depth_fail = face_.on_stencil_fail = StencilOp::kKeep;
    writes_failures_ =
        face_.on_depth_fail != StencilOp::kKeep || face_.on_stencil_fail != StencilOp::kKeep;
  }

  bool IsIdle() const {
    return face_.compare == Compare::kAlways && face_.on_pass == StencilOp::kKeep &&
           !writes_failures_;
  }

  HWY_INLINE std::uint32_t Passing(const std::uint8_t* stencils, std::uint32_t live) const {
    if (face_.compare == Compare::kAlways) return live;
    const RunVec value = hn::And(hn::LoadU(RunBytes(), stencils), AllBytes(face_.read_mask));
    const RunVec clamped = hn::Min(hn::Max(value, AllBytes(least_)), AllBytes(greatest_));
    return live & (BitsOf(RunBytes(), hn::Eq(clamped, value)) ^ flipped_);
  }

  // Of the `live` fragments, the `unmasked` passed this test, and of those, some `passed` both.
  HWY_INLINE void Update(std::uint8_t* stencils, std::uint32_t live, std::uint32_t unmasked,
                         std::uint32_t passed) const {
    Apply(face_.on_pass, passed, stencils);
    if (HWY_LIKELY(!writes_failures_)) return;
    Apply(face_.on_depth_fail, unmasked & ~passed, stencils);
    Apply(face_.on_stencil_fail, live & ~unmasked, stencils);
  }

 private:
  HWY_INLINE RunVec ResultOf(StencilOp op, RunVec stored) const {
    switch (op) {
      case StencilOp::kKeep: break;
      case StencilOp::kZero: return AllBytes(0);
      case StencilOp::kReplace: return AllBytes(static_cast<std::uint8_t>(face_.reference));
      case StencilOp::kIncrementSaturate: return hn::SaturatedAdd(stored, AllBytes(1));
      case StencilOp::kDecrementSaturate: return hn::SaturatedSub(stored, AllBytes(1));
      case StencilOp::kInvert: return hn::Not(stored);
      case StencilOp::kIncrementWrap: return hn::Add(stored, AllBytes(1));
      case StencilOp::kDecrementWrap: return hn::Sub(stored, AllBytes(1));
    }
    return stored;
  }

  HWY_INLINE void Apply(StencilOp op, std::uint32_t chosen, std::uint8_t* stencils) const {
    if (op == StencilOp::kKeep || chosen == 0) return;
    const RunVec stored = hn::LoadU(RunBytes(), stencils);
    const RunVec written =
        hn::IfThenElseZero(MaskOf(RunBytes(), chosen), AllBytes(face_.write_mask));
    hn::StoreU(hn::Or(hn::AndNot(written, stored), hn::And(written, ResultOf(op, stored))),
               RunBytes(), stencils);
  }

  StencilFace face_;
  std::uint8_t least_ = 0;
  std::uint8_t greatest_ = 0;
  std::uint32_t flipped_ = 0;
  bool writes_failures_ = false;
};

// Depths are below 2^31, so the difference of two is never the least integer. The differences that
// pass a comparison then form a range, which wraps around for kNotEqual.
struct PassingDifferences {
  std::uint32_t first;
  std::uint32_t count;
};
inline constexpr std::uint32_t kSignBit = 1U << 31;
inline constexpr std::array<PassingDifferences, 8> kPassingDifferences{{{0, 0},
                                                                        {kSignBit, kSignBit},
                                                                        {0, 1},
                                                                        {kSignBit, kSignBit + 1},
                                                                        {1, kSignBit - 1},
                                                                        {1, ~0U},
                                                                        {0, kSignBit},
                                                                        {kSignBit + 1, ~0U}}};

struct DepthTest {
  explicit DepthTest(const Pipeline& pipeline)
      : limits(pipeline.depth_limits),
        differences(kPassingDifferences[static_cast<int>(pipeline.depth_compare)]),
        writes(pipeline.depth_write) {}

  // Returns all the lanes that pass, but writes only those of them that are `chosen`.
  HWY_INLINE IntMask Apply(IntVec incoming, IntMask chosen, StoredDepth* depths) const {
    const hn::RebindToUnsigned<Ints> words;
    const auto stored = hn::LoadU(words, depths);
    // Both sides are moved by the sign bit, since most targets compare only signed lanes.
    const auto place = hn::Add(hn::Sub(hn::BitCast(words, incoming), stored),
                               hn::Set(words, kSignBit - differences.first));
    const IntMask passes =
        hn::Lt(hn::BitCast(Ints(), place), AllInts(static_cast<int>(differences.count ^ kSignBit)));
    if (writes) {
      const IntVec kept =
          hn::IfThenElse(hn::And(passes, chosen), incoming, hn::BitCast(Ints(), stored));
      hn::StoreU(hn::BitCast(words, kept), words, depths);
    }
    return passes;
  }

  DepthLimits limits;
  PassingDifferences differences;
  bool writes;
};

struct RunTests {
  explicit RunTests(const Pipeline& pipeline)
      : stencil{StencilTest(pipeline.back), StencilTest(pipeline.front)},
        depth(pipeline),
        bounds_test(pipeline.state.depth.bounds_test),
        bounds_min(static_cast<int>(pipeline.bounds_min)),
        bounds_max(static_cast<int>(pipeline.bounds_max)) {}

  bool OnlyDepth() const { return !bounds_test && stencil[0].IsIdle() && stencil[1].IsIdle(); }

  HWY_INLINE std::uint32_t WithinBounds(const StoredDepth* depths, std::uint32_t covered) const {
    if (HWY_LIKELY(!bounds_test)) return covered;
    std::uint32_t within = 0;
    for (int i = 0; i < LaneCount(RunBytes()); i += LaneCount(Ints())) {
      const IntVec stored = LoadDepths(depths + i);
      const IntVec clamped = hn::Clamp(stored, AllInts(bounds_min), AllInts(bounds_max));
      within |= BitsOf(Ints(), hn::Eq(clamped, stored)) << i;
    }
    return covered & within;
  }

  std::array<StencilTest, 2> stencil;  // For a back face and a front one.
  DepthTest depth;
  bool bounds_test;
  int bounds_min;
  int bounds_max;
};

}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
