#include "reference/raster/count_kernel.h"

#include <algorithm>
#include <bit>

#include "reference/frame/stencil_rules.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/raster/count_kernel.cc"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/highway.h>

#include "reference/raster/spans-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {
namespace {

constexpr int kStrip = DepthRanges::kStripColumns;

// Up to this height, testing each fragment costs less than sorting the rows.
constexpr int kFewRows = 6;

// What a fragment adds, by how its depth compares with the stored one.
struct Steps {
  int less = 0;
  int equal = 0;
  int greater = 0;
};

Steps StepsOf(const Pipeline& pipeline, bool front) {
  const StencilFace& face = pipeline.face(front);
  const auto step = [&](int order) {
    return StepOf(Passes(pipeline.depth_compare, order, 0) ? face.on_pass : face.on_depth_fail);
  };
  return {step(-1), step(0), step(1)};
}

HWY_NOINLINE void Measure(const Image<StoredDepth>& depth, int band, int strip,
                          DepthRanges& ranges) {
  const int top = band * kBandRows;
  const int rows = std::min(kBandRows, depth.height - top);
  ranges.least[strip] = {};
  ranges.greatest[strip] = {};
  for (int row = 0; row < rows; ++row) {
    // Padding in the last strip can only widen the range.
    const StoredDepth* const stored = &depth.at(strip * kStrip, top + row);
    IntVec least = LoadDepths(stored);
    IntVec greatest = least;
    for (int x = LaneCount(Ints()); x < kStrip; x += LaneCount(Ints())) {
      least = hn::Min(least, LoadDepths(stored + x));
      greatest = hn::Max(greatest, LoadDepths(stored + x));
    }
    ranges.least[strip][row] = hn::GetLane(hn::MinOfLanes(Ints(), least));
    ranges.greatest[strip][row] = hn::GetLane(hn::MaxOfLanes(Ints(), greatest));
  }
  ranges.measured.set(strip);
}

HWY_INLINE std::uint32_t BitsOf(IntMask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(Ints(), mask, bytes.data());
  return bytes[0] | (std::uint32_t{bytes[1]} << 8);
}

HWY_INLINE void AddTo(std::int32_t* counts, IntVec steps) {
  hn::StoreU(hn::Add(hn::LoadU(Ints(), counts), steps), Ints(), counts);
}

HWY_INLINE void AddTo(std::uint8_t* counts, IntVec steps) {
  const Bytes bytes;
  const auto low_bytes = hn::TruncateTo(bytes, hn::BitCast(hn::RebindToUnsigned<Ints>(), steps));
  hn::StoreU(hn::Add(hn::LoadU(bytes, counts), low_bytes), bytes, counts);
}

// Adds `step` to the counts from `begin` up to `end` in one row of a strip.
template <class Count>
HWY_INLINE void AddToRun(Count* counts, int begin, int end, int step) {
  const hn::CappedTag<Count, kStrip> tag;
  const auto all = [&](int value) HWY_ATTR { return hn::Set(tag, static_cast<Count>(value)); };
  for (int x = 0; x < kStrip; x += LaneCount(tag)) {
    const auto columns = hn::Add(hn::Iota(tag, 0), all(x));
    const auto inside = hn::AndNot(hn::Lt(columns, all(begin)), hn::Lt(columns, all(end)));
    const auto before = hn::LoadU(tag, counts + x);
    hn::StoreU(hn::IfThenElse(inside, hn::Add(before, all(step)), before), tag, counts + x);
  }
}

// A piece's spans cut to one strip, and sets of their rows as bits.
struct StripRows {
  Spans cut;  // In columns from the strip's first.
  std::uint32_t nearer = 0;
  std::uint32_t farther = 0;
  std::uint32_t mixed = 0;
};

// Each operation that gives a depth is monotonic in the column, rounding included, so the depths at
// a span's ends bound those between them exactly.
template <DepthFormat Format>
HWY_INLINE void SortRows(const DepthPlane& plane, const DepthLimits& limits, const Spans& spans,
                         const DepthRanges& ranges, int strip, StripRows& rows) {
  const Ints ints;
  const Floats floats;
  const IntVec left = AllInts(strip * kStrip);
  rows.nearer = rows.farther = rows.mixed = 0;
  for (int row = 0; row < spans.rows; row += LaneCount(ints)) {
    const IntVec begin = hn::Max(hn::LoadU(ints, &spans.begin[row]), left);
    const IntVec end = hn::Min(hn::LoadU(ints, &spans.end[row]), hn::Add(left, AllInts(kStrip)));
    hn::StoreU(hn::Sub(begin, left), ints, &rows.cut.begin[row]);
    hn::StoreU(hn::Sub(end, left), ints, &rows.cut.end[row]);
    const IntVec down = hn::Add(hn::Iota(ints, 0), AllInts(spans.top + row - plane.y));
    const FloatVec at_row =
        hn::Add(hn::Set(floats, plane.at_anchor),
                hn::Mul(hn::Set(floats, plane.per_y), hn::ConvertTo(floats, down)));
    const IntVec first = DepthsAt<Format>(plane, limits, at_row, begin);
    const IntVec last = DepthsAt<Format>(plane, limits, at_row, hn::Sub(end, AllInts(1)));
    const int in_band = spans.top % kBandRows + row;
    const IntMask nearer =
        hn::Lt(hn::Max(first, last), hn::LoadU(ints, &ranges.least[strip][in_band]));
    const IntMask farther =
        hn::Gt(hn::Min(first, last), hn::LoadU(ints, &ranges.greatest[strip][in_band]));
    rows.nearer |= BitsOf(nearer) << row;
    rows.farther |= BitsOf(farther) << row;
    rows.mixed |= BitsOf(hn::Lt(begin, end)) << row;
  }
  const std::uint32_t covered = rows.mixed & (~0U >> (kBandRows - spans.rows));
  rows.nearer &= covered;
  rows.farther &= covered;
  rows.mixed = covered & ~(rows.nearer | rows.farther);
}

// The first and the last strip that the spans reach; the first is the greater if they are empty.
HWY_INLINE std::array<int, 2> StripsOf(const Spans& spans) {
  const Ints ints;
  IntVec left = AllInts(kMaxImageSize);
  IntVec right = AllInts(1);
  for (int row = 0; row < spans.rows; row += LaneCount(ints)) {
    const IntVec begin = hn::LoadU(ints, &spans.begin[row]);
    const IntVec end = hn::LoadU(ints, &spans.end[row]);
    const IntMask covered =
        hn::And(hn::Lt(begin, end), hn::Lt(hn::Iota(ints, 0), AllInts(spans.rows - row)));
    left = hn::IfThenElse(covered, hn::Min(left, begin), left);
    right = hn::IfThenElse(covered, hn::Max(right, end), right);
  }
  return {hn::GetLane(hn::MinOfLanes(ints, left)) / kStrip,
          (hn::GetLane(hn::MaxOfLanes(ints, right)) - 1) / kStrip};
}

template <class Visit>
HWY_INLINE void ForEachBit(std::uint32_t bits, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

template <DepthFormat Format, class Count>
void CountIn(const BandWork& work, const Image<StoredDepth>& depth, DepthRanges& ranges,
             Image<Count>& counts) {
  const std::array steps_by_face{StepsOf(*work.pipeline, false), StepsOf(*work.pipeline, true)};
  const DepthLimits limits = work.pipeline->depth_limits;
  const std::ptrdiff_t pitch = depth.width;
  Spans spans;
  StripRows rows;
  for (const std::uint16_t index : work.bin) {
    const Piece& piece = work.pieces[index];
    const DepthPlane plane = piece.depth;
    const Steps steps = steps_by_face[static_cast<int>(piece.front)];
    FindSpans(piece, work.band, spans);
    const int top = spans.top;
    const StoredDepth* const stored = &depth.at(0, top);
    Count* const sums = &counts.at(0, top);
    const auto test_each = [&](int row, int begin, int end) HWY_ATTR {
      WalkSpan<Format>(plane, limits, top + row, begin, end,
                       [&](int x, IntVec depths, IntMask covered) HWY_ATTR {
                         const std::ptrdiff_t at = row * pitch + x;
                         const IntVec step =
                             ByOrder(depths, LoadDepths(stored + at), AllInts(steps.less),
                                     AllInts(steps.equal), AllInts(steps.greater));
                         AddTo(sums + at, hn::IfThenElseZero(covered, step));
                       });
    };
    if (spans.rows <= kFewRows) {
      for (int row = 0; row < spans.rows; ++row) test_each(row, spans.begin[row], spans.end[row]);
      continue;
    }
    const auto [first_strip, last_strip] = StripsOf(spans);
    for (int strip = first_strip; strip <= last_strip; ++strip) {
      if (!ranges.measured[strip]) Measure(depth, work.band, strip, ranges);
      SortRows<Format>(plane, limits, spans, ranges, strip, rows);
      const int left = strip * kStrip;
      const auto add_to_all = [&](std::uint32_t set, int step) HWY_ATTR {
        ForEachBit(step == 0 ? 0 : set, [&](int row) HWY_ATTR {
          AddToRun(sums + row * pitch + left, rows.cut.begin[row], rows.cut.end[row], step);
        });
      };
      add_to_all(rows.nearer, steps.less);
      add_to_all(rows.farther, steps.greater);
      ForEachBit(rows.mixed, [&](int row) HWY_ATTR {
        test_each(row, left + rows.cut.begin[row], left + rows.cut.end[row]);
      });
    }
  }
}

template <class Count>
void CountKernel(const BandWork& work, const Image<StoredDepth>& depth, DepthRanges& ranges,
                 Image<Count>& counts) {
  if (work.pipeline->format == DepthFormat::kD24S8) {
    CountIn<DepthFormat::kD24S8>(work, depth, ranges, counts);
  } else {
    CountIn<DepthFormat::kD32FS8>(work, depth, ranges, counts);
  }
}

void CountBytesKernel(const BandWork& work, const Image<StoredDepth>& depth, DepthRanges& ranges,
                      Image<std::uint8_t>& counts) {
  CountKernel(work, depth, ranges, counts);
}

void CountWideKernel(const BandWork& work, const Image<StoredDepth>& depth, DepthRanges& ranges,
                     Image<std::int32_t>& counts) {
  CountKernel(work, depth, ranges, counts);
}

}  // namespace
}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gnomon {

HWY_EXPORT(CountBytesKernel);
HWY_EXPORT(CountWideKernel);

void FillCounts(const BandWork& work, const Image<StoredDepth>& depth, DepthRanges& ranges,
                Image<std::uint8_t>& counts) {
  HWY_DYNAMIC_DISPATCH(CountBytesKernel)(work, depth, ranges, counts);
}

void FillCounts(const BandWork& work, const Image<StoredDepth>& depth, DepthRanges& ranges,
                Image<std::int32_t>& counts) {
  HWY_DYNAMIC_DISPATCH(CountWideKernel)(work, depth, ranges, counts);
}

}  // namespace gnomon
#endif
