// On which side of the stored depths a part of a piece lies.
#if defined(GNOMON_RASTER_SORT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GNOMON_RASTER_SORT_INL_H
#undef GNOMON_RASTER_SORT_INL_H
#else
#define GNOMON_RASTER_SORT_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "reference/frame/stencil_rules.h"
#include "reference/raster/tuned/depth_tiles.h"
#include "reference/raster/tuned/outline.h"
#include "reference/raster/tuned/spans-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {

// In place of a step, for a part whose fragments may add different ones.
inline constexpr int kCrossing = 2;

HWY_INLINE FloatVec AllFloats(float value) { return hn::Set(Floats(), value); }

// The parts of some pieces in one row of tiles.
struct Slabs {
  static constexpr std::size_t kCapacity = 8 * OutlineGroup::kSize;
  template <class Value>
  using PerSlab = std::array<Value, kCapacity>;

  alignas(64) PerSlab<float> low;  // Bounds on the fragments' depths.
  alignas(64) PerSlab<float> high;
  alignas(64) PerSlab<std::int32_t> tiles;    // The last above the first; -1 if there is no part.
  alignas(64) PerSlab<std::int32_t> entries;  // Of the TileRanges.
  alignas(64) PerSlab<DepthRange> stored;
};

// Finds the slabs of a group's pieces in the row of tiles from `top`, for the places from `at`.
// Column and depth are linear, so their extremes lie at a slab's five corners. These are only
// bounds, with room for rounding, so it does not matter whether a product is fused.
HWY_INLINE void FindSlabs(const OutlineGroup& group, int top, int pitch, Slabs& slabs,
                          std::size_t at) {
  const Floats floats;
  const Ints ints;
  const auto real = [](int value) HWY_ATTR { return AllFloats(static_cast<float>(value)); };
  for (std::size_t i = 0; i < OutlineGroup::kSize; i += hn::Lanes(floats)) {
    const auto of = [&](const OutlineGroup::PerPiece<float>& field)
                        HWY_ATTR { return hn::LoadU(floats, &field[i]); };
    const FloatVec upper = hn::Sub(hn::Max(of(group.first_row), real(top)), of(group.middle_row));
    const FloatVec lower =
        hn::Sub(hn::Min(of(group.last_row), real(top + kTileRows - 1)), of(group.middle_row));
    const auto upper_is_above = hn::Lt(upper, hn::Zero(floats));
    const auto lower_is_above = hn::Lt(lower, hn::Zero(floats));
    const auto bound = [&](const OutlineGroup::Linear& linear, FloatVec& least,
                           FloatVec& greatest) HWY_ATTR {
      const auto on_bent = [&](FloatVec rows, decltype(upper_is_above) above) HWY_ATTR {
        return hn::MulAdd(hn::IfThenElse(above, of(linear.upper_slope), of(linear.lower_slope)),
                          rows, of(linear.on_bent));
      };
      const FloatVec a = hn::MulAdd(of(linear.long_slope), upper, of(linear.on_long));
      const FloatVec b = hn::MulAdd(of(linear.long_slope), lower, of(linear.on_long));
      const FloatVec c = on_bent(upper, upper_is_above);
      const FloatVec d = on_bent(lower, lower_is_above);
      const FloatVec e =
          hn::IfThenElse(hn::AndNot(lower_is_above, upper_is_above), of(linear.on_bent), c);
      least = hn::Min(hn::Min(hn::Min(a, b), hn::Min(c, d)), e);
      greatest = hn::Max(hn::Max(hn::Max(a, b), hn::Max(c, d)), e);
    };
    FloatVec least = upper;
    FloatVec greatest = upper;
    bound(group.depth, least, greatest);
    hn::Store(hn::Sub(least, of(group.depth_error)), floats, &slabs.low[at + i]);
    hn::Store(hn::Add(greatest, of(group.depth_error)), floats, &slabs.high[at + i]);

    // Columns are off by less than 1/32, so no centre lies beyond these.
    bound(group.column, least, greatest);
    const FloatVec left = hn::Max(hn::Add(least, AllFloats(0.9375F)), real(group.bounds.x));
    const FloatVec right =
        hn::Min(hn::Add(greatest, AllFloats(0.0625F)), real(group.bounds.right() - 1));
    const auto absent = hn::Or(hn::Gt(upper, lower), hn::Ge(left, hn::Add(right, AllFloats(2))));
    // The sum has no bit for a fraction, so its low bits hold the floor of the column.
    const auto tile = [&](FloatVec column) HWY_ATTR {
      const IntVec bits = hn::BitCast(ints, hn::Add(hn::Floor(column), AllFloats(0x1p23F)));
      return hn::ShiftRight<std::countr_zero(unsigned{kTileColumns})>(
          hn::And(bits, AllInts(0xffff)));
    };
    const IntVec first = tile(hn::Min(left, real(group.bounds.right() - 1)));
    const IntVec last = hn::Max(tile(hn::Max(right, real(group.bounds.x))), first);
    // The exponent of 2n - 1 is the level that spans n tiles.
    const IntVec odd = hn::Add(hn::ShiftLeft<1>(hn::Sub(last, first)), AllInts(1));
    const IntVec level =
        hn::Sub(hn::ShiftRight<23>(hn::BitCast(ints, hn::ConvertTo(floats, odd))), AllInts(127));
    hn::Store(hn::Add(hn::Mul(level, AllInts(pitch)), first), ints, &slabs.entries[at + i]);
    hn::Store(hn::Or(hn::Or(hn::ShiftLeft<16>(last), first),
                     hn::BitCast(ints, hn::VecFromMask(floats, absent))),
              ints, &slabs.tiles[at + i]);
  }
}

// Gives each part of a piece the step that all its fragments add, or kCrossing.
class Sorter {
 public:
  explicit Sorter(const Pipeline& pipeline) : limits_(pipeline.depth_limits) {
    const auto passes = [&](int order) { return Passes(pipeline.depth_compare, order, 0); };
    for (const bool front : {false, true}) {
      const StencilFace& face = pipeline.face(front);
      nearer_[static_cast<int>(front)] = StepOf(passes(-1) ? face.on_pass : face.on_depth_fail);
      farther_[static_cast<int>(front)] = StepOf(passes(1) ? face.on_pass : face.on_depth_fail);
    }
    // Where an equal depth adds the same, a depth may reach the stored one. Elsewhere it must not
    // be rounded to it.
    const float rounding = IsFloat(pipeline.format) ? std::numeric_limits<float>::min() : 1;
    const auto gap = [&](int order) { return passes(order) == passes(0) ? 0 : rounding; };
    nearer_gap_ = gap(-1);
    farther_gap_ = gap(1);
    if (nearer_gap_ == 0 && farther_gap_ == 0) nearer_gap_ = -std::numeric_limits<float>::max();
  }

  // For fragments from `low` to `high`, over stored depths in some ranges.
  HWY_INLINE IntVec StepsOf(IntMask front, FloatVec low, FloatVec high,
                            const DepthRange* stored) const {
    FloatVec least = low;
    FloatVec negated_greatest = low;
    hn::LoadInterleaved2(Floats(), &stored->least, least, negated_greatest);
    const auto clamped = [&](FloatVec depths) HWY_ATTR {
      return hn::Clamp(depths, AllFloats(limits_.least), AllFloats(limits_.greatest));
    };
    const auto at_least = [](FloatVec distance, float gap) HWY_ATTR {
      return hn::RebindMask(Ints(), hn::Ge(distance, AllFloats(gap)));
    };
    const auto of_face = [&](const std::array<int, 2>& steps) HWY_ATTR {
      return hn::IfThenElse(front, AllInts(steps[1]), AllInts(steps[0]));
    };
    return hn::IfThenElse(
        at_least(hn::Sub(least, clamped(high)), nearer_gap_), of_face(nearer_),
        hn::IfThenElse(at_least(hn::Add(clamped(low), negated_greatest), farther_gap_),
                       of_face(farther_), AllInts(kCrossing)));
  }

  // For a piece in each of the tiles from `tile`, between two rows. Each operation that gives a
  // depth is monotonic, rounding included, so the corners' depths bound the rest exactly.
  HWY_INLINE IntVec StepsInTiles(const Piece& piece, int first_row, int last_row, int tile,
                                 const TileRanges& ranges) const {
    const DepthPlane& plane = piece.depth;
    const float upper = plane.AtRow(first_row);
    const float lower = plane.AtRow(last_row);
    const IntVec left = hn::Mul(hn::Add(hn::Iota(Ints(), 0), AllInts(tile)), AllInts(kTileColumns));
    const auto depths = [&](float at_row, bool on_right) HWY_ATTR {
      return UnroundedDepths(plane, limits_, AllFloats(at_row),
                             hn::Add(left, AllInts(on_right ? kTileColumns - 1 : 0)));
    };
    return StepsOf(hn::Gt(AllInts(static_cast<int>(piece.front)), AllInts(0)),
                   depths(std::min(upper, lower), plane.per_x < 0),
                   depths(std::max(upper, lower), plane.per_x >= 0), &ranges.entries[tile]);
  }

 private:
  DepthLimits limits_;
  std::array<int, 2> nearer_{};  // The steps of a back face and of a front one.
  std::array<int, 2> farther_{};
  float nearer_gap_ = 0;
  float farther_gap_ = 0;
};

}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
