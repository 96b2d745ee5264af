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
#include <utility>

#include "reference/raster/tuned/lanes-inl.h"
#include "reference/raster/tuned/piece.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {

// Counted from the band's top.
struct BandRows {
  int first = 0;
  int end = 0;
};

HWY_INLINE BandRows RowsInBand(const Piece& piece, int band) {
  return {std::max(piece.bounds.y - band * kBandRows, 0),
          std::min(piece.bounds.bottom() - band * kBandRows, kBandRows)};
}

// The limit in some rows, counted from its top. Its floor is exact whether or not this is fused.
HWY_INLINE DoubleVec LimitIn(const SpanLimit& limit, DoubleVec rows) {
  return hn::MulAdd(AllDoubles(limit.per_row), rows, AllDoubles(limit.at_top));
}

// Once clamped a limit is not negative, so the conversion's truncation is the floor.
HWY_INLINE HalfIntVec ColumnsOf(DoubleVec limit, const Rect& bounds) {
  return hn::DemoteTo(HalfInts(),
                      hn::Clamp(limit, AllDoubles(bounds.x), AllDoubles(bounds.right())));
}

// Calls visit(row of the band, begins, ends) for rows of the piece's bounds, a vector at a time. It
// covers each from its begin up to its end. Lanes past the last row mean nothing.
template <class Visit>
HWY_INLINE void FindSpans(const Piece& piece, int band, BandRows in_band, const Visit& visit) {
  const Rect bounds = piece.bounds;
  const std::array left = piece.left;
  const std::array right = piece.right;
  const int lanes = LaneCount(Doubles());
  DoubleVec rows =
      hn::Add(hn::Iota(Doubles(), 0), AllDoubles(band * kBandRows + in_band.first - bounds.y));
  for (int row = in_band.first; row < in_band.end; row += lanes) {
    visit(row, ColumnsOf(hn::Max(LimitIn(left[0], rows), LimitIn(left[1], rows)), bounds),
          ColumnsOf(hn::Min(LimitIn(right[0], rows), LimitIn(right[1], rows)), bounds));
    rows = hn::Add(rows, AllDoubles(lanes));
  }
}

// Spans that are not empty, of many pieces, in order. Finding them all before filling any keeps the
// branches of the filling from waiting for the arithmetic of the finding.
class SpanList {
 public:
  static constexpr int kCapacity = 256;

  struct Span {
    int piece = 0;
    int row = 0;  // Of the band.
    int begin = 0;
    int end = 0;
  };

  // While it is not, there is room for all the rows of a band.
  bool full() const { return size_ >= kCapacity; }

  // Lane i is a span in row `row` + i.
  template <class Tag>
  HWY_INLINE void Add(Tag tag, int piece, int row, hn::Vec<Tag> begins, hn::Vec<Tag> ends,
                      hn::Mask<Tag> chosen) {
    const std::ptrdiff_t size = size_;
    StoreChosen(tag, hn::Add(hn::Iota(tag, 0), hn::Set(tag, piece * kBandRows + row)), chosen,
                &places_[size]);
    StoreChosen(tag, hn::Or(begins, hn::ShiftLeft<16>(ends)), chosen, &columns_[size]);
    size_ = size + static_cast<std::ptrdiff_t>(hn::CountTrue(tag, chosen));
  }

  HWY_INLINE void AddPiece(const BandWork& work, int piece) {
    const HalfInts ints;
    const BandRows rows = RowsInBand(work.pieces[piece], work.band);
    FindSpans(work.pieces[piece], work.band, rows,
              [&](int row, HalfIntVec begins, HalfIntVec ends) HWY_ATTR {
                const auto in_band = hn::Lt(hn::Iota(ints, 0), hn::Set(ints, rows.end - row));
                Add(ints, piece, row, begins, ends, hn::And(in_band, hn::Lt(begins, ends)));
              });
  }

  // Calls visit(span, one that comes a little later) for each, and forgets them.
  template <class Visit>
  HWY_INLINE void Drain(const Visit& visit) {
    constexpr std::ptrdiff_t kAhead = 8;
    const auto span = [&](std::ptrdiff_t i) {
      const auto place = static_cast<unsigned>(places_[i]);
      return Span{static_cast<int>(place / kBandRows), static_cast<int>(place % kBandRows),
                  columns_[i] & 0xffff, columns_[i] >> 16};
    };
    const std::ptrdiff_t size = std::exchange(size_, 0);
    for (std::ptrdiff_t i = 0; i < size; ++i) visit(span(i), span(std::min(i + kAhead, size - 1)));
  }

 private:
  std::ptrdiff_t size_ = 0;
  std::array<std::int32_t, kCapacity + kBandRows + kMaxInts> places_;
  std::array<std::int32_t, kCapacity + kBandRows + kMaxInts> columns_;
};

// DepthPlane::At, clamped as ProcessFragment does.
HWY_INLINE FloatVec UnroundedDepths(const DepthPlane& plane, const DepthLimits& limits,
                                    FloatVec at_row, IntVec columns) {
  const Floats floats;
  const FloatVec across = hn::ConvertTo(floats, hn::Sub(columns, AllInts(plane.x)));
  return hn::Clamp(hn::Add(at_row, hn::Mul(hn::Set(floats, plane.per_x), across)),
                   hn::Set(floats, limits.least), hn::Set(floats, limits.greatest));
}

// RoundDepth. The limits keep a depth within an integer's range, and the absolute value mends -0.
template <DepthEncoding Encoding>
HWY_INLINE IntVec RoundDepths(FloatVec scaled) {
  if constexpr (Encoding == DepthEncoding::kFixed) return hn::NearestInt(scaled);
  return hn::BitCast(Ints(), hn::Abs(scaled));
}

// Calls visit(first column, fragments' depths, which lanes are covered) along a span in row y.
template <DepthEncoding Encoding, class Visit>
HWY_INLINE void WalkSpan(const DepthPlane& plane, const DepthLimits& limits, int y, int begin,
                         int end, const Visit& visit) {
  const FloatVec at_row = hn::Set(Floats(), plane.AtRow(y));
  IntVec columns = hn::Add(hn::Iota(Ints(), 0), AllInts(begin));
  int x = begin;
  do {
    visit(x, RoundDepths<Encoding>(UnroundedDepths(plane, limits, at_row, columns)),
          hn::Lt(columns, AllInts(end)));
    columns = hn::Add(columns, AllInts(LaneCount(Ints())));
    x += LaneCount(Ints());
  } while (x < end);
}

}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
