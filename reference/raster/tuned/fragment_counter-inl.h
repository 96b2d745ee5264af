// Counting fragment by fragment, where a piece is small or crosses the stored depths.
#if defined(GNOMON_RASTER_FRAGMENT_COUNTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GNOMON_RASTER_FRAGMENT_COUNTER_INL_H
#undef GNOMON_RASTER_FRAGMENT_COUNTER_INL_H
#else
#define GNOMON_RASTER_FRAGMENT_COUNTER_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "reference/raster/tuned/counter.h"
#include "reference/raster/tuned/sort-inl.h"
#include "reference/raster/tuned/spans-inl.h"
#include "reference/raster/tuned/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {
// NOLINTNEXTLINE(misc-anonymous-namespace-in-header): it is a part of count_kernel.cc alone.
namespace {

// Calls visit(the band's counts).
template <class Visit>
HWY_INLINE void WithCounts(const BandCounts& band, const Visit& visit) {
  const int top = band.band * kBandRows;
  if (band.target.wide != nullptr) {
    visit(WideCounts{&band.target.wide->at(0, top)});
  } else if (band.target.counting == Counting::kWrapping) {
    visit(WrappingCounts{&band.framebuffer.stencil.at(0, top)});
  } else {
    visit(SaturatingCounts{&band.framebuffer.stencil.at(0, top)});
  }
}

// Calls visit(a function that makes the comparison in each lane), unless it never holds.
template <class Visit>
HWY_INLINE void WithCompare(Compare compare, const Visit& visit) {
  switch (compare) {
    case Compare::kNever: break;
    case Compare::kLess: visit([](FloatVec a, FloatVec b) HWY_ATTR { return hn::Lt(a, b); }); break;
    case Compare::kEqual:
      visit([](FloatVec a, FloatVec b) HWY_ATTR { return hn::Eq(a, b); });
      break;
    case Compare::kLessEqual:
      visit([](FloatVec a, FloatVec b) HWY_ATTR { return hn::Le(a, b); });
      break;
    case Compare::kGreater:
      visit([](FloatVec a, FloatVec b) HWY_ATTR { return hn::Gt(a, b); });
      break;
    case Compare::kNotEqual:
      visit([](FloatVec a, FloatVec b) HWY_ATTR { return hn::Ne(a, b); });
      break;
    case Compare::kGreaterEqual:
      visit([](FloatVec a, FloatVec b) HWY_ATTR { return hn::Ge(a, b); });
      break;
    case Compare::kAlways:
      visit([](FloatVec a, FloatVec /*b*/) HWY_ATTR { return hn::Eq(a, a); });
      break;
  }
}

// Each kind of work waits in a list, so that its branches need not wait for the arithmetic that
// found it. A list has room for `Capacity` entries, and for a vector past them.
template <int Capacity>
using List = std::array<std::int32_t, Capacity + kMaxInts>;

HWY_INLINE int Append(IntVec values, IntMask chosen, std::int32_t* to) {
  StoreChosen(Ints(), values, chosen, to);
  return static_cast<int>(hn::CountTrue(Ints(), chosen));
}

// A piece's spans in some rows of the band.
struct PieceRows {
  static constexpr int kMost = std::max(kTileRows, kMaxInts);

  HWY_INLINE void Find(const Piece& given, int band, BandRows in_band) {
    piece = &given;
    rows = in_band;
    // A fixed number of rows costs less than a branch that cannot be predicted.
    FindSpans(given, band, {in_band.first, in_band.first + kTileRows},
              [&](int row, HalfIntVec begin, HalfIntVec end) HWY_ATTR {
                hn::Store(begin, HalfInts(), &begins[row - in_band.first]);
                hn::Store(end, HalfInts(), &ends[row - in_band.first]);
              });
  }

  alignas(64) std::array<std::int32_t, kMost> begins;  // From the first of the rows.
  alignas(64) std::array<std::int32_t, kMost> ends;
  const Piece* piece;
  BandRows rows;
};

// Tests fragments against the stored depths, a vector's width of a row at a time.
class FragmentCounter {
 public:
  FragmentCounter(const Pipeline& pipeline, const BandCounts& band)
      : pipeline_(pipeline), band_(band) {}

  HWY_INLINE void Add(const Piece& piece, BandRows rows) {
    waiting_[waiting_count_++].Find(piece, band_.band, rows);
    if (waiting_count_ == waiting_.size()) CutWaiting();
  }

  // Only within the columns.
  HWY_INLINE void Add(const PieceRows& spans, Columns columns) {
    const Ints ints;
    const Floats floats;
    const DepthPlane plane = spans.piece->depth;
    const auto [first, end_row] = spans.rows;
    for (int row = first; row < end_row; row += LaneCount(ints)) {
      const IntVec rows = hn::Add(hn::Iota(ints, 0), AllInts(row));
      const IntVec down = hn::Add(rows, AllInts(band_.band * kBandRows - plane.y));
      const FloatVec at_row =
          hn::Add(hn::Set(floats, plane.at_anchor),
                  hn::Mul(hn::Set(floats, plane.per_y), hn::ConvertTo(floats, down)));
      const IntMask in_rows = hn::Lt(rows, AllInts(end_row));
      const auto load = [&](const auto& limits) HWY_ATTR {
        return hn::IfThenElseZero(in_rows, hn::Load(ints, &limits[row - first]));
      };
      const IntVec begin = hn::Max(load(spans.begins), AllInts(columns.first));
      const IntVec end = hn::Min(load(spans.ends), AllInts(columns.end));
      AddSpans(OffsetsOf(rows, begin), hn::Sub(end, begin),
               AllInts(static_cast<int>(spans.piece->front)), at_row,
               hn::ConvertTo(floats, hn::Sub(begin, AllInts(plane.x))),
               [&](IntMask /*chosen*/, std::int32_t* to)
                   HWY_ATTR { hn::StoreU(hn::BitCast(ints, AllFloats(plane.per_x)), ints, to); });
    }
  }

  // Those that lie in the band.
  HWY_NOINLINE void AddSmall(const Chunk& chunk) {
    static_assert(SmallSpans::kPadding >= kMaxInts);
    const Ints ints;
    const auto size = static_cast<int>(chunk.small(SmallSpans::kPlace).size());
    const std::array fields{
        chunk.small(SmallSpans::kPlace).data(), chunk.small(SmallSpans::kAtRow).data(),
        chunk.small(SmallSpans::kAcross).data(), chunk.small(SmallSpans::kPerX).data()};
    const int top = band_.band * kBandRows - SmallSpans::kRowBias;
    for (int i = 0; i < size; i += LaneCount(ints)) {
      const auto of = [&](SmallSpans::Field field)
                          HWY_ATTR { return hn::LoadU(ints, fields[field] + i); };
      const IntVec places = of(SmallSpans::kPlace);
      const IntVec rows = hn::Sub(hn::ShiftRight<SmallSpans::kRowShift>(places), AllInts(top));
      const IntMask here = hn::And(hn::Eq(hn::And(rows, AllInts(-kBandRows)), AllInts(0)),
                                   hn::Lt(hn::Iota(ints, 0), AllInts(size - i)));
      if (hn::AllFalse(ints, here)) continue;
      const IntVec begins =
          hn::And(hn::ShiftRight<SmallSpans::kColumnShift>(places), AllInts(kMaxImageSize - 1));
      const IntVec more = hn::And(hn::ShiftRight<1>(places), AllInts(SmallSpans::kMaxColumns - 1));
      AddSpans(OffsetsOf(rows, begins), hn::IfThenElseZero(here, hn::Add(more, AllInts(1))),
               hn::And(places, AllInts(1)), hn::BitCast(Floats(), of(SmallSpans::kAtRow)),
               hn::BitCast(Floats(), of(SmallSpans::kAcross)),
               [&](IntMask chosen, std::int32_t* to)
                   HWY_ATTR { StoreChosen(ints, of(SmallSpans::kPerX), chosen, to); });
    }
  }

  void Finish() {
    CutWaiting();
    Test();
  }

 private:
  static constexpr int kCapacity = 256;
  static_assert(kBandRows * (kMaxImageSize + Framebuffer::kRowPadding) < (1 << 23));

  HWY_INLINE IntVec OffsetsOf(IntVec rows, IntVec columns) const {
    return hn::Add(hn::Mul(rows, AllInts(band_.framebuffer.depth.width)), columns);
  }

  // One in each lane with a positive length. store_slopes(chosen, to) stores their planes' per_x.
  template <class StoreSlopes>
  HWY_INLINE void AddSpans(IntVec offsets, IntVec lengths, IntVec front, FloatVec at_rows,
                           FloatVec across, const StoreSlopes& store_slopes) {
    const Ints ints;
    const int lanes = LaneCount(ints);
    static_assert(kMaxInts == 16);
    IntVec places =
        hn::Or(hn::ShiftLeft<8>(offsets), hn::Or(hn::ShiftLeft<5>(front), AllInts(kMaxInts)));
    IntMask live = hn::Gt(lengths, AllInts(0));
    do {
      const std::ptrdiff_t size = size_;
      StoreChosen(ints, hn::BitCast(ints, at_rows), live, &at_rows_[size]);
      StoreChosen(ints, hn::BitCast(ints, across), live, &across_[size]);
      store_slopes(live, &per_xs_[size]);
      size_ =
          size + Append(hn::Sub(places, hn::Min(lengths, AllInts(lanes))), live, &places_[size]);
      if (size_ >= kCapacity) Test();
      places = hn::Add(places, AllInts(lanes << 8));
      across = hn::Add(across, AllFloats(static_cast<float>(lanes)));
      lengths = hn::Sub(lengths, AllInts(lanes));
      live = hn::Gt(lengths, AllInts(0));
    } while (!hn::AllFalse(ints, live));
  }

  HWY_NOINLINE void CutWaiting() {
    for (const PieceRows& spans : std::span(waiting_).first(std::exchange(waiting_count_, 0))) {
      Add(spans, {0, kMaxImageSize});
    }
  }

  // For a back face and then a front one, a vector of its step and a vector of zeros.
  using Window = std::array<std::int32_t, std::size_t{4} * kMaxInts>;

  // Once for the fragments that pass the depth test, and once for those that fail it.
  HWY_NOINLINE void Test() {
    for (const bool passing : {false, true}) {
      const auto step = [&](bool front) {
        const StencilFace& face = pipeline_.face(front);
        if (IsCulled(pipeline_.state.cull, front)) return 0;
        return StepOf(passing ? face.on_pass : face.on_depth_fail);
      };
      if (size_ == 0 || (step(false) == 0 && step(true) == 0)) continue;
      alignas(64) Window window{};
      std::fill_n(window.begin(), kMaxInts, step(false));
      std::fill_n(window.begin() + 2L * kMaxInts, kMaxInts, step(true));
      const int orders = static_cast<int>(pipeline_.depth_compare) ^ (passing ? 0 : 7);
      WithCounts(band_, [&](auto counts) HWY_ATTR {
        WithCompare(static_cast<Compare>(orders), [&](auto holds) HWY_ATTR {
          if (IsFloat(pipeline_.format)) {
            AddWhere<DepthEncoding::kFloat>(holds, window, counts);
          } else {
            AddWhere<DepthEncoding::kFixed>(holds, window, counts);
          }
        });
      });
    }
    size_ = 0;
  }

  // Depths are compared as floats, which hold every stored depth exactly.
  template <DepthEncoding Encoding, class Holds, class Counts>
  HWY_NOINLINE void AddWhere(Holds holds, const Window& window, Counts counts) const {
    const Floats floats;
    const StoredDepth* const depths = &band_.framebuffer.depth.at(0, band_.band * kBandRows);
    const DepthLimits limits = pipeline_.depth_limits;
    const std::ptrdiff_t size = size_;
    for (std::ptrdiff_t i = 0; i < size; ++i) {
      const auto place = static_cast<std::uint32_t>(places_[i]);
      const FloatVec across =
          hn::Add(hn::Iota(floats, 0), hn::BitCast(floats, AllInts(across_[i])));
      const FloatVec unrounded =
          hn::Clamp(hn::Add(hn::BitCast(floats, AllInts(at_rows_[i])),
                            hn::Mul(hn::BitCast(floats, AllInts(per_xs_[i])), across)),
                    AllFloats(limits.least), AllFloats(limits.greatest));
      const IntVec bits = LoadDepths(depths + (place >> 8));
      constexpr bool kFixed = Encoding == DepthEncoding::kFixed;
      const FloatVec incoming = kFixed ? hn::Round(unrounded) : unrounded;
      const FloatVec stored = kFixed ? hn::ConvertTo(floats, bits) : hn::BitCast(floats, bits);
      counts.Add(place >> 8, hn::IfThenElseZero(hn::RebindMask(Ints(), holds(incoming, stored)),
                                                hn::LoadU(Ints(), &window[place & 0xff])));
    }
  }

  const Pipeline& pipeline_;
  const BandCounts& band_;
  std::size_t waiting_count_ = 0;
  std::array<PieceRows, 16> waiting_;
  std::ptrdiff_t size_ = 0;
  List<kCapacity> places_;   // The offset in the band, above a place in a Window.
  List<kCapacity> at_rows_;  // These three hold the bits of floats.
  List<kCapacity> across_;   // Columns from the anchor.
  List<kCapacity> per_xs_;
};

}  // namespace
}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
