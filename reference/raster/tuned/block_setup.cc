#include "reference/raster/tuned/block_setup.h"

#include <algorithm>
#include <limits>
#include <span>

#include "reference/frame/stencil_rules.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/raster/tuned/block_setup.cc"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/highway.h>

#include "reference/raster/tuned/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {
namespace {

// Integers are held in doubles here. All are below 2^48, so their sums and products are exact.
using DoubleMask = hn::Mask<Doubles>;

HWY_INLINE DoubleVec LoadInts(const std::int32_t* from) {
  return hn::PromoteTo(Doubles(), hn::LoadU(HalfInts(), from));
}

HWY_INLINE void StoreInts(DoubleVec values, std::int32_t* to) {
  hn::StoreU(hn::DemoteTo(HalfInts(), values), HalfInts(), to);
}

HWY_INLINE DoubleVec OneIfZero(DoubleVec value) {
  return hn::IfThenElse(hn::Eq(value, AllDoubles(0)), AllDoubles(1), value);
}

// The triangles of the block from `i`, one in each lane.
class LaneSetUp {
 public:
  LaneSetUp(const Pipeline& pipeline, const ProjectedBlock& in, PieceBlock& out, std::size_t i)
      : pipeline_(pipeline), in_(in), out_(out), i_(i) {}

  // Returns the lanes that may cover a pixel.
  HWY_INLINE DoubleMask Run() {
    const DoubleVec zero = AllDoubles(0);
    const DoubleVec area = hn::Sub(hn::Mul(hn::Sub(X(1), X(0)), hn::Sub(Y(2), Y(0))),
                                   hn::Mul(hn::Sub(Y(1), Y(0)), hn::Sub(X(2), X(0))));
    const DoubleVec sign = hn::CopySign(AllDoubles(1), area);
    const DoubleMask front =
        pipeline_.state.front_face == Winding::kClockwise ? hn::Gt(area, zero) : hn::Lt(area, zero);
    StoreInts(hn::IfThenElseZero(front, AllDoubles(1)), &out_.front[i_]);
    DoubleMask kept = hn::Gt(hn::Abs(area), zero);
    if (IsCulled(pipeline_.state.cull, true)) kept = hn::AndNot(front, kept);
    if (IsCulled(pipeline_.state.cull, false)) kept = hn::And(front, kept);

    const Rect& drawable = pipeline_.drawable;
    FindBounds(in_.x, 0, drawable.x, drawable.right());
    FindBounds(in_.y, 1, drawable.y, drawable.bottom());
    FindLimits(sign);
    FindPlane(sign, hn::Abs(area));
    // Most triangles of a dense mesh are one or two rows high, and many miss every centre.
    const DoubleVec height = Bound(3);
    const DoubleMask covers =
        hn::Or(hn::Or(hn::And(hn::Gt(height, zero), CoversRow(0)),
                      hn::And(hn::Gt(height, AllDoubles(1)), CoversRow(1))),
               hn::And(hn::Gt(height, AllDoubles(2)), hn::Gt(Bound(2), zero)));
    return hn::And(kept, covers);
  }

  // After Run. Takes the small pieces out of those that `covers` marks with 1, and returns the
  // rest.
  HWY_INLINE HalfIntVec CutSmall(HalfIntVec covers, SmallSpans& spans) const {
    static_assert(kMaxImageSize <= 1 << 13);
    const HalfInts ints;
    const hn::Rebind<float, HalfInts> floats;
    const auto all = [&](int value) HWY_ATTR { return hn::Set(ints, value); };
    const auto of = [&](const PieceBlock::PerPiece<std::int32_t>& field)
                        HWY_ATTR { return hn::LoadU(ints, &field[i_]); };
    const auto plane = [&](int field)
                           HWY_ATTR { return hn::LoadU(floats, &out_.plane[field][i_]); };
    const HalfIntVec scalar =
        hn::PromoteTo(ints, hn::LoadU(hn::Rebind<std::uint8_t, HalfInts>(), &in_.scalar[i_]));
    const auto small =
        hn::And(hn::And(hn::Gt(covers, scalar),
                        hn::Lt(hn::Iota(ints, 0), all(static_cast<int>(in_.count - i_)))),
                hn::And(hn::Lt(of(out_.bounds[2]), all(SmallSpans::kMaxColumns + 1)),
                        hn::Lt(of(out_.bounds[3]), all(SmallSpans::kMaxRows + 1))));
    const HalfIntVec heights = hn::IfThenElseZero(small, of(out_.bounds[3]));
    std::size_t size = spans.size;
    for (int row = 0; !hn::AllFalse(ints, hn::Lt(all(row), heights)); ++row) {
      const HalfIntVec begin = hn::DemoteTo(ints, hn::Min(Begin(row), AllDoubles(kMaxImageSize)));
      const HalfIntVec end = hn::DemoteTo(ints, hn::Max(End(row), AllDoubles(0)));
      const auto chosen = hn::And(hn::Lt(all(row), heights), hn::Lt(begin, end));
      const auto put = [&](SmallSpans::Field field, auto values) HWY_ATTR {
        StoreChosen(ints, hn::BitCast(ints, values), chosen, &spans.fields[field][size]);
      };
      const HalfIntVec y = hn::Add(of(out_.bounds[1]), all(row));
      const HalfIntVec more = hn::Sub(hn::Sub(end, begin), all(1));
      put(SmallSpans::kPlace,
          hn::Or(hn::Or(hn::ShiftLeft<SmallSpans::kRowShift>(hn::Sub(y, all(SmallSpans::kRowBias))),
                        hn::ShiftLeft<SmallSpans::kColumnShift>(begin)),
                 hn::Or(hn::ShiftLeft<1>(more), of(out_.front))));
      put(SmallSpans::kAtRow,
          hn::Add(plane(0),
                  hn::Mul(plane(2), hn::ConvertTo(floats, hn::Sub(y, of(out_.anchor[1]))))));
      put(SmallSpans::kAcross, hn::ConvertTo(floats, hn::Sub(begin, of(out_.anchor[0]))));
      put(SmallSpans::kPerX, plane(1));
      size += hn::CountTrue(ints, chosen);
    }
    spans.size = size;
    return hn::IfThenZeroElse(small, covers);
  }

 private:
  HWY_INLINE DoubleVec X(int corner) const { return LoadInts(&in_.x[corner % 3][i_]); }
  HWY_INLINE DoubleVec Y(int corner) const { return LoadInts(&in_.y[corner % 3][i_]); }
  HWY_INLINE DoubleVec Bound(int field) const { return LoadInts(&out_.bounds[field][i_]); }

  // The fields and the value of the EdgeFunction opposite a corner.
  HWY_INLINE DoubleVec PerX(int edge, DoubleVec sign) const {
    return hn::Mul(hn::Sub(Y(edge + 1), Y(edge + 2)), hn::Mul(sign, AllDoubles(kSubpixels)));
  }
  HWY_INLINE DoubleVec PerY(int edge, DoubleVec sign) const {
    return hn::Mul(hn::Sub(X(edge + 2), X(edge + 1)), hn::Mul(sign, AllDoubles(kSubpixels)));
  }
  HWY_INLINE DoubleVec EdgeAt(int edge, DoubleVec sign, DoubleVec x, DoubleVec y) const {
    const auto to_center = [](DoubleVec pixel, DoubleVec corner) HWY_ATTR {
      return hn::Sub(hn::Add(pixel, AllDoubles(0.5)),
                     hn::Mul(corner, AllDoubles(1.0 / kSubpixels)));
    };
    return hn::Add(hn::Mul(PerX(edge, sign), to_center(x, X(edge + 1))),
                   hn::Mul(PerY(edge, sign), to_center(y, Y(edge + 1))));
  }

  // Along one axis. The size of empty bounds may be negative.
  HWY_INLINE void FindBounds(const ProjectedBlock::PerCorner<std::int32_t>& corners, int axis,
                             int least, int end) {
    const HalfInts ints;
    const HalfIntVec a = hn::LoadU(ints, &corners[0][i_]);
    const HalfIntVec b = hn::LoadU(ints, &corners[1][i_]);
    const HalfIntVec c = hn::LoadU(ints, &corners[2][i_]);
    const auto first_center_from = [&](HalfIntVec subpixels) HWY_ATTR {
      return hn::ShiftRight<8>(hn::Add(subpixels, hn::Set(ints, kSubpixels / 2 - 1)));
    };
    const auto from = hn::Max(first_center_from(hn::Min(a, hn::Min(b, c))), hn::Set(ints, least));
    const auto to = hn::Min(first_center_from(hn::Max(a, hn::Max(b, c))), hn::Set(ints, end));
    hn::StoreU(from, ints, &out_.bounds[axis][i_]);
    hn::StoreU(hn::Sub(to, from), ints, &out_.bounds[2 + axis][i_]);
  }

  // As LimitOf in piece.h: both of its numerators are the edge's value, less per_x, plus 1/2 on
  // the left and minus 1/2 on the right.
  HWY_INLINE void FindLimits(DoubleVec sign) {
    const DoubleVec zero = AllDoubles(0);
    const auto inverse = [&](int edge) HWY_ATTR {
      return hn::Div(AllDoubles(-1), OneIfZero(PerX(edge, sign)));
    };
    const auto numerator = [&](int edge) HWY_ATTR {
      return hn::Add(EdgeAt(edge, sign, AllDoubles(-1), Bound(1)),
                     hn::CopySign(AllDoubles(0.5), PerX(edge, sign)));
    };
    const auto sort = [&](auto& sorted, DoubleVec a, DoubleVec b, DoubleVec c) HWY_ATTR {
      for (int side = 0; side < 2; ++side) {
        const auto has = [&](int edge) HWY_ATTR {
          return side == 0 ? hn::Gt(PerX(edge, sign), zero) : hn::Lt(PerX(edge, sign), zero);
        };
        hn::StoreU(hn::IfThenElse(has(0), a, hn::IfThenElse(has(1), b, c)), Doubles(),
                   &sorted[2 * side][i_]);
        hn::StoreU(hn::IfThenElse(has(2), c, hn::IfThenElse(has(1), b, a)), Doubles(),
                   &sorted[2 * side + 1][i_]);
      }
    };
    const DoubleVec a = inverse(0);
    const DoubleVec b = inverse(1);
    const DoubleVec c = inverse(2);
    sort(out_.at_top, hn::Mul(numerator(0), a), hn::Mul(numerator(1), b), hn::Mul(numerator(2), c));
    sort(out_.per_row, hn::Mul(PerY(0, sign), a), hn::Mul(PerY(1, sign), b),
         hn::Mul(PerY(2, sign), c));
  }

  // PlaneThrough, operation for operation.
  HWY_INLINE void FindPlane(DoubleVec sign, DoubleVec area) {
    const HalfInts ints;
    const Rect& viewport = pipeline_.viewport;
    const auto anchor = [&](int axis, const std::int32_t* corner, int least, int end) HWY_ATTR {
      const HalfIntVec pixel = hn::Clamp(hn::ShiftRight<8>(hn::LoadU(ints, corner)),
                                         hn::Set(ints, least), hn::Set(ints, end - 1));
      hn::StoreU(pixel, ints, &out_.anchor[axis][i_]);
      return hn::PromoteTo(Doubles(), pixel);
    };
    const DoubleVec x = anchor(0, &in_.x[0][i_], viewport.x, viewport.right());
    const DoubleVec y = anchor(1, &in_.y[0][i_], viewport.y, viewport.bottom());
    const auto depth = [&](int corner)
                           HWY_ATTR { return hn::LoadU(Doubles(), &in_.depth[corner][i_]); };
    const DoubleVec inverse_area = hn::Div(AllDoubles(1), OneIfZero(area));
    const DoubleVec rise1 = hn::Mul(hn::Sub(depth(1), depth(0)), inverse_area);
    const DoubleVec rise2 = hn::Mul(hn::Sub(depth(2), depth(0)), inverse_area);
    const auto rise = [&](DoubleVec edge1, DoubleVec edge2) HWY_ATTR {
      return hn::Add(hn::Mul(rise1, edge1), hn::Mul(rise2, edge2));
    };
    const auto narrow = [&](int field, DoubleVec value) HWY_ATTR {
      const hn::Rebind<float, Doubles> floats;
      const DoubleVec finite =
          hn::Clamp(value, AllDoubles(-kMaxPlaneTerm), AllDoubles(kMaxPlaneTerm));
      hn::StoreU(hn::DemoteTo(floats, finite), floats, &out_.plane[field][i_]);
    };
    const DoubleVec per_x = rise(PerX(1, sign), PerX(2, sign));
    const DoubleVec per_y = rise(PerY(1, sign), PerY(2, sign));
    DoubleVec at_anchor = hn::Add(depth(0), rise(EdgeAt(1, sign, x, y), EdgeAt(2, sign, x, y)));
    const DepthState& state = pipeline_.state.depth;
    if (state.bias_constant != 0 || state.bias_slope != 0) {
      const DoubleVec slope = hn::Max(hn::Abs(per_x), hn::Abs(per_y));
      const DoubleVec step = BiasStep(hn::Max(depth(0), hn::Max(depth(1), depth(2))));
      at_anchor = hn::Add(at_anchor, hn::Add(hn::Mul(AllDoubles(state.bias_slope), slope),
                                             hn::Mul(AllDoubles(state.bias_constant), step)));
    }
    narrow(0, at_anchor);
    narrow(1, per_x);
    narrow(2, per_y);
  }

  HWY_INLINE DoubleVec BiasStep(DoubleVec deepest) const {
    if (!IsFloat(pipeline_.format)) return AllDoubles(1);
    const DoubleVec exponent_bits = AllDoubles(std::numeric_limits<double>::infinity());
    const DoubleVec normal = hn::Max(deepest, AllDoubles(std::numeric_limits<float>::min()));
    return hn::Mul(hn::And(normal, exponent_bits), AllDoubles(0x1p-23));
  }

  HWY_INLINE DoubleVec LimitIn(int limit, int row) const {
    return hn::MulAdd(hn::LoadU(Doubles(), &out_.per_row[limit][i_]), AllDoubles(row),
                      hn::LoadU(Doubles(), &out_.at_top[limit][i_]));
  }
  // The floors of these two are the ends of the span in a row of the bounds, as FindSpans finds it.
  HWY_INLINE DoubleVec Begin(int row) const {
    return hn::Max(hn::Max(LimitIn(0, row), LimitIn(1, row)), Bound(0));
  }
  HWY_INLINE DoubleVec End(int row) const {
    return hn::Min(hn::Min(LimitIn(2, row), LimitIn(3, row)), hn::Add(Bound(0), Bound(2)));
  }

  HWY_INLINE DoubleMask CoversRow(int row) const { return hn::Lt(Begin(row), hn::Floor(End(row))); }

  const Pipeline& pipeline_;
  const ProjectedBlock& in_;
  PieceBlock& out_;
  std::size_t i_;
};

void FindRows(SmallSpans& spans) {
  std::int32_t least = std::numeric_limits<std::int32_t>::max();
  std::int32_t greatest = std::numeric_limits<std::int32_t>::min();
  for (const std::int32_t place : std::span(spans.fields[SmallSpans::kPlace]).first(spans.size)) {
    least = std::min(least, place);
    greatest = std::max(greatest, place);
  }
  spans.top = (least >> SmallSpans::kRowShift) + SmallSpans::kRowBias;
  spans.bottom = (greatest >> SmallSpans::kRowShift) + SmallSpans::kRowBias + 1;
}

void SetUpKernel(const Pipeline& pipeline, const ProjectedBlock& HWY_RESTRICT projected,
                 PieceBlock& HWY_RESTRICT block, SmallSpans* HWY_RESTRICT small) {
  PieceBlock::PerPiece<std::int32_t> covers;
  for (std::size_t i = 0; i < projected.count; i += hn::Lanes(Doubles())) {
    const DoubleMask lanes = LaneSetUp(pipeline, projected, block, i).Run();
    StoreInts(hn::IfThenElseZero(lanes, AllDoubles(1)), &covers[i]);
  }
  if (small != nullptr) {
    for (std::size_t i = 0; i < projected.count; i += hn::Lanes(Doubles())) {
      const LaneSetUp lanes(pipeline, projected, block, i);
      hn::StoreU(lanes.CutSmall(hn::LoadU(HalfInts(), &covers[i]), *small), HalfInts(), &covers[i]);
    }
    FindRows(*small);
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < projected.count; ++i) {
    block.kept[kept] = static_cast<std::uint16_t>(i);
    // Without a branch, which could not be predicted.
    kept += projected.scalar[i] | covers[i];
  }
  block.kept_count = kept;
}

}  // namespace
}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gnomon {

HWY_EXPORT(SetUpKernel);

void SetUpBlock(const Pipeline& pipeline, const ProjectedBlock& projected, PieceBlock& block,
                SmallSpans* small) {
  HWY_DYNAMIC_DISPATCH(SetUpKernel)(pipeline, projected, block, small);
}

}  // namespace gnomon
#endif
