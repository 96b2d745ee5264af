// Which pixels a piece covers, and at what depths.
#if defined(GNOMON_RASTER_SPANS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GNOMON_RASTER_SPANS_INL_H
#undef GNOMON_RASTER_SPANS_INL_H
#else
#define GNOMON_RASTER_SPANS_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "reference/raster/lanes-inl.h"
#include "reference/raster/piece.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {

// The pixels that a piece covers in the rows of one band: from begin up to end, in each.
struct Spans {
  int top = 0;
  int rows = 0;
  alignas(64) std::array<std::int32_t, kBandRows> begin{};
  alignas(64) std::array<std::int32_t, kBandRows> end{};
};

HWY_INLINE void FindSpans(const Piece& piece, int band, Spans& spans) {
  const Rect bounds = piece.bounds;
  const int top = std::max(bounds.y, band * kBandRows);
  const int count = std::min(bounds.bottom(), (band + 1) * kBandRows) - top;
  spans.top = top;
  spans.rows = count;
  const int lanes = LaneCount(Doubles());
  const DoubleVec least = AllDoubles(bounds.x);
  const DoubleVec greatest = AllDoubles(bounds.right());
  DoubleVec rows = hn::Add(hn::Iota(Doubles(), 0), AllDoubles(top - bounds.y));
  for (int row = 0; row < count; row += lanes) {
    const auto at = [&](const SpanLimit& limit) HWY_ATTR {
      return hn::Add(AllDoubles(limit.at_top), hn::Mul(AllDoubles(limit.per_row), rows));
    };
    // Once clamped they are not negative, so the conversion's truncation is the floor.
    const auto begin = hn::Clamp(hn::Max(at(piece.left[0]), at(piece.left[1])), least, greatest);
    const auto end = hn::Clamp(hn::Min(at(piece.right[0]), at(piece.right[1])), least, greatest);
    hn::StoreU(hn::DemoteTo(HalfInts(), begin), HalfInts(), &spans.begin[row]);
    hn::StoreU(hn::DemoteTo(HalfInts(), end), HalfInts(), &spans.end[row]);
    rows = hn::Add(rows, AllDoubles(lanes));
  }
}

// DepthPlane::At, clamped and rounded as ProcessFragment does.
template <DepthFormat Format>
HWY_INLINE IntVec DepthsAt(const DepthPlane& plane, const DepthLimits& limits, FloatVec at_row,
                           IntVec columns) {
  const Floats floats;
  const FloatVec across = hn::ConvertTo(floats, hn::Sub(columns, AllInts(plane.x)));
  const FloatVec scaled =
      hn::Clamp(hn::Add(at_row, hn::Mul(hn::Set(floats, plane.per_x), across)),
                hn::Set(floats, limits.least), hn::Set(floats, limits.greatest));
  // The limits keep the value within an integer's range, and the absolute value mends -0.
  if constexpr (Format == DepthFormat::kD24S8) return hn::NearestInt(scaled);
  return hn::BitCast(Ints(), hn::Abs(scaled));
}

// Calls visit(first column, fragments' depths, which lanes are covered) along a span. An empty one
// takes one idle turn, which costs less than the branch that would skip it.
template <DepthFormat Format, class Visit>
HWY_INLINE void WalkSpan(const DepthPlane& plane, const DepthLimits& limits, int y, int begin,
                         int end, const Visit& visit) {
  const FloatVec at_row = hn::Set(Floats(), plane.AtRow(y));
  IntVec columns = hn::Add(hn::Iota(Ints(), 0), AllInts(begin));
  int x = begin;
  do {
    visit(x, DepthsAt<Format>(plane, limits, at_row, columns), hn::Lt(columns, AllInts(end)));
    columns = hn::Add(columns, AllInts(LaneCount(Ints())));
    x += LaneCount(Ints());
  } while (x < end);
}

}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
