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

#include "reference/frame/stencil_rules.h"
#include "reference/raster/tuned/depth_tiles.h"
#include "reference/raster/tuned/outline.h"
#include "reference/raster/tuned/spans-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {

// What a fragment adds, by how its depth compares with the stored one.
struct Steps {
  Steps(const Pipeline& pipeline, bool front) {
    const StencilFace& face = pipeline.face(front);
    const auto step = [&](int order) {
      return StepOf(Passes(pipeline.depth_compare, order, 0) ? face.on_pass : face.on_depth_fail);
    };
    less = step(-1);
    equal = step(0);
    greater = step(1);
    // Stored depths are below 2^30.
    less_slack = less == equal && equal == greater ? 1 << 30 : static_cast<int>(less == equal);
    greater_slack = static_cast<int>(greater == equal);
  }

  int less;
  int equal;
  int greater;
  int less_slack;  // By how much more than "less" says a depth may grow, and add the same.
  int greater_slack;
};

// In place of a step, for a part whose fragments may add different ones.
inline constexpr int kCrossing = 2;

// The part of some pieces in some rows.
struct Slabs {
  HWY_INLINE Slabs(const OutlineGroup& outlines, std::size_t first) : group(outlines), i(first) {}

  HWY_INLINE IntVec Of(const OutlineGroup::PerPiece<std::int32_t>& field) const {
    return hn::LoadU(Ints(), &field[i]);
  }
  HWY_INLINE FloatVec Of(const OutlineGroup::PerPiece<float>& field) const {
    return hn::LoadU(Floats(), &field[i]);
  }

  const OutlineGroup& group;
  std::size_t i;
};

class Sorter {
 public:
  explicit Sorter(const Pipeline& pipeline)
      : steps_{Steps(pipeline, false), Steps(pipeline, true)},
        limits_(pipeline.depth_limits),
        is_float_(IsFloat(pipeline.format)) {}

  const std::array<Steps, 2>& steps() const { return steps_; }  // For a back face and a front one.

  // Sorts each piece's part in the rows from `top` up to `bottom`. Where it has one, calls
  // visit(steps, first tiles, last tiles, its greatest widths) with a step of 0 for those without.
  // Column and depth are linear, so their extremes lie at the part's five corners.
  template <class Visit>
  HWY_INLINE void SortSlabs(const Slabs& slabs, int top, int bottom, const TileRanges& ranges,
                            const Visit& visit) const {
    const Floats floats;
    const OutlineGroup& group = slabs.group;
    const IntVec first_row = hn::Max(slabs.Of(group.top), AllInts(top));
    const IntVec end_row = hn::Min(slabs.Of(group.bottom), AllInts(bottom));
    IntMask present = hn::Lt(first_row, end_row);
    if (hn::AllFalse(Ints(), present)) return;

    const IntVec anchor_y = slabs.Of(group.anchor_y);
    const FloatVec y0 = hn::ConvertTo(floats, hn::Sub(first_row, anchor_y));
    const FloatVec y1 = hn::ConvertTo(floats, hn::Sub(hn::Sub(end_row, AllInts(1)), anchor_y));
    const FloatVec middle_y = slabs.Of(group.middle_y);
    const FloatVec y2 = hn::Min(hn::Max(middle_y, y0), y1);
    const auto on_long = [&](FloatVec y) HWY_ATTR {
      return hn::Add(slabs.Of(group.long_x),
                     hn::Mul(slabs.Of(group.long_slope), hn::Sub(y, middle_y)));
    };
    const auto on_bent = [&](FloatVec y) HWY_ATTR {
      const FloatVec slope = hn::IfThenElse(hn::Lt(y, middle_y), slabs.Of(group.upper_slope),
                                            slabs.Of(group.lower_slope));
      return hn::Add(slabs.Of(group.bent_x), hn::Mul(slope, hn::Sub(y, middle_y)));
    };
    const auto rise = [&](FloatVec x, FloatVec y) HWY_ATTR {
      return hn::Add(hn::Mul(slabs.Of(group.per_x), x), hn::Mul(slabs.Of(group.per_y), y));
    };
    const FloatVec x2 = on_bent(y2);
    FloatVec left = x2;
    FloatVec right = x2;
    FloatVec low = rise(x2, y2);
    FloatVec high = low;
    const auto take_in = [&](FloatVec x, FloatVec y) HWY_ATTR {
      left = hn::Min(left, x);
      right = hn::Max(right, x);
      low = hn::Min(low, rise(x, y));
      high = hn::Max(high, rise(x, y));
    };
    take_in(on_long(y0), y0);
    take_in(on_bent(y0), y0);
    take_in(on_long(y1), y1);
    take_in(on_bent(y1), y1);

    // Columns are off by less than 1/50, so no centre lies beyond these. Lanes without a part may
    // hold anything, and look at the group's first tile.
    const Rect& bounds = group.bounds;
    const FloatVec anchor_x = hn::ConvertTo(floats, slabs.Of(group.anchor_x));
    const auto column = [&](FloatVec x, float nudge, int least, int greatest) HWY_ATTR {
      const FloatVec at = hn::Add(hn::Add(x, anchor_x), hn::Set(floats, nudge));
      return hn::ConvertTo(Ints(), hn::Clamp(at, hn::Set(floats, static_cast<float>(least)),
                                             hn::Set(floats, static_cast<float>(greatest))));
    };
    const IntVec begin = column(left, 0.9375F, bounds.x, bounds.right());
    const IntVec end = column(right, 1.0625F, bounds.x, bounds.right());
    const IntVec last = hn::Max(hn::Sub(end, AllInts(1)), AllInts(bounds.x));
    const IntVec first_tile = TileOf(hn::Min(begin, last));
    const IntVec last_tile = TileOf(last);
    // The exponent of 2n - 1 is the level that spans n tiles.
    const IntVec odd = hn::Add(hn::ShiftLeft<1>(hn::Sub(last_tile, first_tile)), AllInts(1));
    const IntVec level =
        hn::Sub(hn::ShiftRight<23>(hn::BitCast(Ints(), hn::ConvertTo(floats, odd))), AllInts(127));
    const IntVec entry = hn::Add(hn::Mul(level, AllInts(ranges.pitch)), first_tile);
    const FloatVec at_anchor = slabs.Of(group.at_anchor);
    const FloatVec error = slabs.Of(group.depth_error);
    const IntVec steps =
        StepsOf(hn::Gt(slabs.Of(group.front), AllInts(0)), hn::Sub(hn::Add(at_anchor, low), error),
                hn::Add(hn::Add(at_anchor, high), error),
                hn::GatherIndex(Ints(), ranges.least.data(), entry),
                hn::GatherIndex(Ints(), ranges.greatest.data(), entry));
    // A part between two columns has no fragment to test, but its edges may still cancel others.
    present =
        hn::AndNot(hn::AndNot(hn::Lt(begin, end), hn::Eq(steps, AllInts(kCrossing))), present);
    visit(hn::IfThenElseZero(present, steps), first_tile, last_tile,
          hn::Abs(hn::Sub(x2, on_long(y2))));
  }

  // The step of a piece in each of the tiles from `tile`, between two rows. Each operation that
  // gives a depth is monotonic, rounding included, so the corners' depths bound the rest exactly.
  HWY_INLINE IntVec SortTiles(const Piece& piece, int first_row, int last_row, int tile,
                              const TileRanges& ranges) const {
    const DepthPlane& plane = piece.depth;
    const float upper = plane.AtRow(first_row);
    const float lower = plane.AtRow(last_row);
    const IntVec left = hn::Mul(hn::Add(hn::Iota(Ints(), 0), AllInts(tile)), AllInts(kTileColumns));
    const auto depths = [&](float at_row, bool on_right) HWY_ATTR {
      return UnroundedDepths(plane, limits_, hn::Set(Floats(), at_row),
                             hn::Add(left, AllInts(on_right ? kTileColumns - 1 : 0)));
    };
    return StepsOf(hn::Gt(AllInts(static_cast<int>(piece.front)), AllInts(0)),
                   depths(std::min(upper, lower), plane.per_x < 0),
                   depths(std::max(upper, lower), plane.per_x >= 0),
                   hn::LoadU(Ints(), &ranges.least[tile]),
                   hn::LoadU(Ints(), &ranges.greatest[tile]));
  }

 private:
  static HWY_INLINE IntVec TileOf(IntVec columns) {
    return hn::ShiftRight<std::countr_zero(unsigned{kTileColumns})>(columns);
  }

  HWY_INLINE IntVec Stored(FloatVec depths) const {
    const FloatVec clamped =
        hn::Clamp(depths, hn::Set(Floats(), limits_.least), hn::Set(Floats(), limits_.greatest));
    return is_float_ ? RoundDepths<DepthEncoding::kFloat>(clamped)
                     : RoundDepths<DepthEncoding::kFixed>(clamped);
  }

  // For fragments from `low` to `high`, over stored depths from `least` to `greatest`.
  HWY_INLINE IntVec StepsOf(IntMask front, FloatVec low, FloatVec high, IntVec least,
                            IntVec greatest) const {
    const auto of_face = [&](int Steps::* field) HWY_ATTR {
      return hn::IfThenElse(front, AllInts(steps_[1].*field), AllInts(steps_[0].*field));
    };
    const IntMask nearer = hn::Lt(hn::Sub(Stored(high), of_face(&Steps::less_slack)), least);
    const IntMask farther = hn::Gt(hn::Add(Stored(low), of_face(&Steps::greater_slack)), greatest);
    return hn::IfThenElse(nearer, of_face(&Steps::less),
                          hn::IfThenElse(farther, of_face(&Steps::greater), AllInts(kCrossing)));
  }

  std::array<Steps, 2> steps_;
  DepthLimits limits_;
  bool is_float_;
};

}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
