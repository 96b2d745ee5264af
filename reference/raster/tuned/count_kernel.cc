#include "reference/raster/tuned/kernels.h"

#include <algorithm>
#include <utility>

#include "reference/frame/stencil_rules.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/raster/tuned/count_kernel.cc"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/highway.h>

#include "reference/raster/tuned/spans-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {
namespace {

constexpr int kStrip = DepthRanges::kStripColumns;

// Up to this height, testing each fragment costs less than sorting the rows.
constexpr int kFewRows = 8;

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

HWY_INLINE void AddTo(std::int32_t* counts, IntVec steps) {
  hn::StoreU(hn::Add(hn::LoadU(Ints(), counts), steps), Ints(), counts);
}

HWY_INLINE void AddTo(std::uint8_t* counts, IntVec steps) {
  const Bytes bytes;
  // Highway 1.0.3's TruncateTo picks the wrong bytes on AVX3_DL, which -march=native selects.
  const auto low_bytes =
      hn::U8FromU32(hn::BitCast(hn::RebindToUnsigned<Ints>(), hn::And(steps, AllInts(0xff))));
  hn::StoreU(hn::Add(hn::LoadU(bytes, counts), low_bytes), bytes, counts);
}

// Adds `step` to the first `length` counts, from 1 to a strip's width.
template <class Count>
HWY_INLINE void AddToRun(Count* counts, int length, int step) {
  const hn::CappedTag<Count, kStrip / 2> tag;
  const auto all = [&](int value) HWY_ATTR { return hn::Set(tag, static_cast<Count>(value)); };
  do {
    const auto steps = hn::IfThenElseZero(hn::Lt(hn::Iota(tag, 0), all(length)), all(step));
    hn::StoreU(hn::Add(hn::LoadU(tag, counts), steps), tag, counts);
    counts += LaneCount(tag);
    length -= LaneCount(tag);
  } while (length > 0);
}

// Parts of rows that gain a step without a look at the depths.
class RunList {
 public:
  static_assert(kBandRows * (kMaxImageSize + Framebuffer::kRowPadding) < (1 << 19));

  bool full() const { return size_ >= SpanList::kCapacity; }

  // An offset counts from the band's first pixel, so it is below 2^19. A step is 1 or -1.
  HWY_INLINE void Add(IntVec offsets, IntVec lengths, IntVec steps, IntMask chosen) {
    const std::ptrdiff_t size = size_;
    const IntVec rest = hn::Or(hn::ShiftLeft<8>(offsets), lengths);
    StoreChosen(Ints(), hn::Or(hn::ShiftLeft<30>(steps), rest), chosen, &runs_[size]);
    size_ = size + static_cast<std::ptrdiff_t>(hn::CountTrue(Ints(), chosen));
  }

  template <class Count>
  HWY_INLINE void DrainInto(Count* counts) {
    const std::ptrdiff_t size = std::exchange(size_, 0);
    for (std::ptrdiff_t i = 0; i < size; ++i) {
      const std::int32_t run = runs_[i];
      AddToRun(counts + ((run >> 8) & 0x7ffff), run & 0xff, run >> 30);
    }
  }

 private:
  std::ptrdiff_t size_ = 0;
  std::array<std::int32_t, SpanList::kCapacity + kBandRows> runs_;
};

// A tall piece's span in every row of the band.
struct TallPiece {
  HWY_INLINE void Find(const BandWork& work, int index) {
    const HalfInts ints;
    HalfIntVec left = hn::Set(ints, kMaxImageSize);
    HalfIntVec right = hn::Set(ints, 1);
    FindSpans(work.pieces[index], work.band, {0, kBandRows},
              [&](int row, HalfIntVec begin, HalfIntVec end) HWY_ATTR {
                hn::Store(begin, ints, &begins[row]);
                hn::Store(end, ints, &ends[row]);
                left = hn::IfThenElse(hn::Lt(begin, end), hn::Min(left, begin), left);
                right = hn::IfThenElse(hn::Lt(begin, end), hn::Max(right, end), right);
              });
    piece = index;
    first_strip = hn::GetLane(hn::MinOfLanes(ints, left)) / kStrip;
    last_strip = (hn::GetLane(hn::MaxOfLanes(ints, right)) - 1) / kStrip;
  }

  alignas(64) std::array<std::int32_t, kBandRows> begins;
  alignas(64) std::array<std::int32_t, kBandRows> ends;
  int piece;
  int first_strip;  // The greater of the two, if every span is empty.
  int last_strip;
};

// Wrapping steps add up alike in any order, so each kind of work waits in a list of its own.
template <DepthEncoding Encoding, class Count>
class Counter {
 public:
  Counter(const BandWork& work, const Image<StoredDepth>& depth, DepthRanges& ranges,
          Image<Count>& counts)
      : work_(work),
        depth_(depth),
        ranges_(ranges),
        counts_(&counts.at(0, work.band * kBandRows)),
        steps_{StepsOf(*work.pipeline, false), StepsOf(*work.pipeline, true)} {}

  void Run() {
    for (const std::uint16_t index : work_.bin) {
      const BandRows rows = RowsInBand(work_.pieces[index], work_.band);
      if (rows.end - rows.first <= kFewRows) {
        spans_.AddPiece(work_, index);
        if (spans_.full()) TestSpans();
      } else {
        tall_[tall_count_++].Find(work_, index);
        if (tall_count_ == tall_.size()) SortTallPieces();
      }
    }
    SortTallPieces();
    TestSpans();
    runs_.DrainInto(counts_);
  }

 private:
  HWY_NOINLINE void SortTallPieces() {
    for (const TallPiece& tall : std::span(tall_).first(std::exchange(tall_count_, 0))) {
      for (int strip = tall.first_strip; strip <= tall.last_strip; ++strip) {
        if (!ranges_.measured[strip]) Measure(depth_, work_.band, strip, ranges_);
        SortRows(tall, strip);
        if (spans_.full()) TestSpans();
        if (runs_.full()) runs_.DrainInto(counts_);
      }
    }
  }

  // Each operation that gives a depth is monotonic in the column, rounding included, so the depths
  // at a span's ends bound those between them exactly.
  HWY_INLINE void SortRows(const TallPiece& tall, int strip) {
    const Ints ints;
    const Floats floats;
    const DepthPlane plane = work_.pieces[tall.piece].depth;
    const Steps steps = steps_[static_cast<int>(work_.pieces[tall.piece].front)];
    const DepthLimits limits = work_.pipeline->depth_limits;
    const IntVec left = AllInts(strip * kStrip);
    for (int row = 0; row < kBandRows; row += LaneCount(ints)) {
      const IntVec begin = hn::Max(hn::Load(ints, &tall.begins[row]), left);
      const IntVec end = hn::Min(hn::Load(ints, &tall.ends[row]), hn::Add(left, AllInts(kStrip)));
      const IntVec rows = hn::Add(hn::Iota(ints, 0), AllInts(row));
      const IntVec down = hn::Add(rows, AllInts(work_.band * kBandRows - plane.y));
      const FloatVec at_row =
          hn::Add(hn::Set(floats, plane.at_anchor),
                  hn::Mul(hn::Set(floats, plane.per_y), hn::ConvertTo(floats, down)));
      const FloatVec first = UnroundedDepths(plane, limits, at_row, begin);
      const FloatVec last = UnroundedDepths(plane, limits, at_row, hn::Sub(end, AllInts(1)));
      const IntMask nearer = hn::Lt(RoundDepths<Encoding>(hn::Max(first, last)),
                                    hn::Load(ints, &ranges_.least[strip][row]));
      const IntMask farther = hn::Gt(RoundDepths<Encoding>(hn::Min(first, last)),
                                     hn::Load(ints, &ranges_.greatest[strip][row]));
      const IntMask covered = hn::Lt(begin, end);
      const IntVec step = hn::IfThenElse(nearer, AllInts(steps.less),
                                         hn::IfThenElseZero(farther, AllInts(steps.greater)));
      runs_.Add(hn::Add(hn::Mul(rows, AllInts(depth_.width)), begin), hn::Sub(end, begin), step,
                hn::AndNot(hn::Eq(step, AllInts(0)), covered));
      spans_.Add(ints, tall.piece, row, begin, end, hn::AndNot(hn::Or(nearer, farther), covered));
    }
  }

  HWY_NOINLINE void TestSpans() {
    const int top = work_.band * kBandRows;
    const StoredDepth* const stored = &depth_.at(0, top);
    Count* const counts = counts_;
    const Piece* const pieces = work_.pieces.data();
    const std::ptrdiff_t pitch = depth_.width;
    const DepthLimits limits = work_.pipeline->depth_limits;
    spans_.Drain([&](const SpanList::Span& span) HWY_ATTR {
      const DepthPlane plane = pieces[span.piece].depth;
      const Steps steps = steps_[static_cast<int>(pieces[span.piece].front)];
      WalkSpan<Encoding>(plane, limits, top + span.row, span.begin, span.end,
                         [&](int x, IntVec depths, IntMask covered) HWY_ATTR {
                           const std::ptrdiff_t at = span.row * pitch + x;
                           const IntVec step =
                               ByOrder(depths, LoadDepths(stored + at), AllInts(steps.less),
                                       AllInts(steps.equal), AllInts(steps.greater));
                           AddTo(counts + at, hn::IfThenElseZero(covered, step));
                         });
    });
  }

  const BandWork& work_;
  const Image<StoredDepth>& depth_;
  DepthRanges& ranges_;
  Count* counts_;               // From the band's first row.
  std::array<Steps, 2> steps_;  // For a back face and a front one.
  std::size_t tall_count_ = 0;
  std::array<TallPiece, 16> tall_;
  SpanList spans_;
  RunList runs_;
};

template <class Count>
void CountKernel(const BandWork& work, const Image<StoredDepth>& depth, DepthRanges& ranges,
                 Image<Count>& counts) {
  if (!IsFloat(work.pipeline->format)) {
    Counter<DepthEncoding::kFixed, Count>(work, depth, ranges, counts).Run();
  } else {
    Counter<DepthEncoding::kFloat, Count>(work, depth, ranges, counts).Run();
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
