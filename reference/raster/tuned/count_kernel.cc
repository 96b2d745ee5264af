#include "reference/raster/tuned/counter.h"

#include <algorithm>
#include <limits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/raster/tuned/count_kernel.cc"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/highway.h>

#include "reference/raster/tuned/sort-inl.h"
#include "reference/raster/tuned/spans-inl.h"
#include "reference/raster/tuned/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {
namespace {

// A crossing piece with rows of more pixels than this is sorted again, tile by tile.
constexpr float kWideRow = 32;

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
    FindSpans(given, band, in_band, [&](int row, HalfIntVec begin, HalfIntVec end) HWY_ATTR {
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
class FragmentTests {
 public:
  FragmentTests(const Pipeline& pipeline, const BandCounts& band, const Sorter& sorter)
      : pipeline_(pipeline), band_(band), steps_(sorter.steps()) {}

  HWY_INLINE void Add(const Piece& piece, BandRows rows) {
    waiting_[waiting_count_++].Find(piece, band_.band, rows);
    if (waiting_count_ == waiting_.size()) CutWaiting();
  }

  // Only within the columns.
  HWY_INLINE void Add(const PieceRows& spans, Columns columns) {
    const Ints ints;
    const Floats floats;
    const DepthPlane plane = spans.piece->depth;
    const IntVec face = AllInts(static_cast<int>(spans.piece->front));
    const IntVec lanes = AllInts(LaneCount(ints));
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
      IntVec begin = hn::Max(load(spans.begins), AllInts(columns.first));
      const IntVec end = hn::Min(load(spans.ends), AllInts(columns.end));
      const IntVec row_start = hn::Mul(rows, AllInts(band_.framebuffer.depth.width));
      IntMask live = hn::Lt(begin, end);
      do {
        const std::ptrdiff_t size = size_;
        const IntVec length = hn::Min(hn::Sub(end, begin), lanes);
        const IntVec place = hn::Or(hn::ShiftLeft<8>(hn::Add(row_start, begin)),
                                    hn::Or(hn::ShiftLeft<1>(length), face));
        StoreChosen(ints, hn::BitCast(ints, at_row), live, &at_rows_[size]);
        StoreChosen(ints, hn::Sub(begin, AllInts(plane.x)), live, &across_[size]);
        hn::StoreU(hn::Set(floats, plane.per_x), floats, &per_xs_[size]);
        size_ = size + Append(place, live, &places_[size]);
        if (size_ >= kCapacity) Test();
        begin = hn::Add(begin, lanes);
        live = hn::Lt(begin, end);
      } while (!hn::AllFalse(ints, live));
    }
  }

  void Finish() {
    CutWaiting();
    Test();
  }

 private:
  static constexpr int kCapacity = 256;
  static_assert(kBandRows * (kMaxImageSize + Framebuffer::kRowPadding) < (1 << 23));

  HWY_NOINLINE void CutWaiting() {
    for (const PieceRows& spans : std::span(waiting_).first(std::exchange(waiting_count_, 0))) {
      Add(spans, {0, kMaxImageSize});
    }
  }

  HWY_NOINLINE void Test() {
    WithCounts(band_, [&](auto counts) HWY_ATTR {
      if (IsFloat(pipeline_.format)) {
        TestInto<DepthEncoding::kFloat>(counts);
      } else {
        TestInto<DepthEncoding::kFixed>(counts);
      }
    });
  }

  template <DepthEncoding Encoding, class Counts>
  HWY_INLINE void TestInto(Counts counts) {
    static constexpr auto kOnesThenZeros = [] {
      std::array<std::int32_t, std::size_t{2} * kMaxInts> lanes{};
      std::fill_n(lanes.begin(), kMaxInts, -1);
      return lanes;
    }();
    const Ints ints;
    const StoredDepth* const stored = &band_.framebuffer.depth.at(0, band_.band * kBandRows);
    const DepthLimits limits = pipeline_.depth_limits;
    const std::ptrdiff_t size = std::exchange(size_, 0);
    for (std::ptrdiff_t i = 0; i < size; ++i) {
      const std::ptrdiff_t place = places_[i];
      const Steps& steps = steps_[place & 1];
      const IntVec depths = RoundDepths<Encoding>(UnroundedDepths(
          {.per_x = per_xs_[i]}, limits, hn::BitCast(Floats(), AllInts(at_rows_[i])),
          hn::Add(hn::Iota(ints, 0), AllInts(across_[i]))));
      const IntVec step = ByOrder(depths, LoadDepths(stored + (place >> 8)), AllInts(steps.less),
                                  AllInts(steps.equal), AllInts(steps.greater));
      const IntVec covered = hn::LoadU(ints, &kOnesThenZeros[kMaxInts - ((place >> 1) & 31)]);
      counts.Add(place >> 8, hn::And(step, covered));
    }
  }

  const Pipeline& pipeline_;
  const BandCounts& band_;
  std::array<Steps, 2> steps_;
  std::size_t waiting_count_ = 0;
  std::array<PieceRows, 16> waiting_;
  std::ptrdiff_t size_ = 0;
  List<kCapacity> places_;  // The offset in the band, above the length and the face.
  List<kCapacity> at_rows_;
  List<kCapacity> across_;  // Columns from the anchor.
  std::array<float, kCapacity + kMaxInts> per_xs_;
};

// Takes one draw through one band.
class Counter {
 public:
  Counter(const CountWork& work, BandCounts& band, BandCounts::Scratch& scratch)
      : work_(work),
        band_(band),
        scratch_(scratch),
        sorter_(*work.pipeline),
        tests_(*work.pipeline, band, sorter_) {}

  void Run() {
    for (const Chunk& chunk : work_.chunks) {
      if (!chunk.Reaches(band_.band)) continue;
      const BandWork small = chunk.WorkIn(*work_.pipeline, band_.band);
      for (const std::uint16_t index : small.bin) {
        tests_.Add(small.pieces[index], RowsInBand(small.pieces[index], band_.band));
      }
    }
    for (tile_row_ = 0; tile_row_ < kTileRowsInBand; ++tile_row_) {
      top_ = band_.band * kBandRows + tile_row_ * kTileRows;
      first_edge_ = std::numeric_limits<int>::max();
      end_edge_ = 0;
      for (const Chunk& chunk : work_.chunks) {
        if (chunk.Reaches(band_.band)) SortChunk(chunk);
      }
      WalkEdges();
    }
    tests_.Finish();
  }

 private:
  static constexpr int kBatch = 128;

  HWY_NOINLINE void SortChunk(const Chunk& chunk) {
    const Sorter sorter = sorter_;
    const TileRanges& ranges = scratch_.ranges[tile_row_];
    const int top = top_;
    List<3 * (kBatch + OutlineGroup::kSize)> tallies;
    List<kBatch + OutlineGroup::kSize> crossing;  // Pieces.
    List<kBatch + OutlineGroup::kSize> tiles;  // The last above the first, or -1 if it is narrow.
    int tally_count = 0;
    int crossing_count = 0;
    const auto drain = [&] {
      std::int32_t* const sums = scratch_.tallies.data();
      for (int i = 0; i < tally_count; ++i) ++sums[tallies[i]];
      for (int i = 0; i < crossing_count; ++i) Cross(chunk.pieces()[crossing[i]], tiles[i]);
      tally_count = crossing_count = 0;
    };
    for (const OutlineGroup& group : chunk.outlines()) {
      if (group.bounds.y >= top + kTileRows || group.bounds.bottom() <= top) continue;
      const int had = tally_count;
      for (std::size_t i = 0; i < group.size; i += hn::Lanes(Ints())) {
        const Slabs slabs(group, i);
        const auto list = [&](IntVec steps, IntVec first, IntVec last, FloatVec widths) HWY_ATTR {
          const IntMask counts = hn::TestBit(steps, AllInts(1));
          const IntVec flip = hn::And(steps, AllInts(EdgeTable::kRun));  // For a step of -1.
          for (const auto& side : group.tallies) {
            tally_count += Append(hn::Xor(slabs.Of(side), flip), counts, &tallies[tally_count]);
          }
          const IntMask crosses = hn::Eq(steps, AllInts(kCrossing));
          const IntVec narrow = hn::BitCast(
              Ints(), hn::VecFromMask(Floats(), hn::Lt(widths, hn::Set(Floats(), kWideRow))));
          StoreChosen(Ints(), hn::Or(narrow, hn::Or(hn::ShiftLeft<16>(last), first)), crosses,
                      &tiles[crossing_count]);
          crossing_count += Append(slabs.Of(group.pieces), crosses, &crossing[crossing_count]);
        };
        sorter.SortSlabs(slabs, top, top + kTileRows, ranges, list);
      }
      first_edge_ = std::min(first_edge_, tally_count > had ? group.first_edge : first_edge_);
      end_edge_ = std::max(end_edge_, tally_count > had ? group.end_edge : 0);
      if (tally_count >= 3 * kBatch || crossing_count >= kBatch) drain();
    }
    drain();
  }

  HWY_NOINLINE void Cross(const Piece& piece, int tiles) {
    const BandRows in_band = RowsInBand(piece, band_.band);
    const BandRows rows{std::max(in_band.first, tile_row_ * kTileRows),
                        std::min(in_band.end, (tile_row_ + 1) * kTileRows)};
    if (tiles < 0) {
      tests_.Add(piece, rows);
    } else {
      CrossByTiles(piece, rows, tiles & 0xffff, (tiles >> 16) + 1);
    }
  }

  HWY_NOINLINE void CrossByTiles(const Piece& piece, BandRows rows, int first_tile, int end_tile) {
    const Ints ints;
    constexpr int kMaxTiles = kMaxImageSize / kTileColumns;
    PieceRows spans;
    spans.Find(piece, band_.band, rows);
    const int top = band_.band * kBandRows;
    const int count = end_tile - first_tile;
    List<kMaxTiles + 1> steps;  // From the tile before the first.
    steps[0] = 0;
    for (int i = 0; i < count; i += LaneCount(ints)) {
      hn::StoreU(sorter_.SortTiles(piece, top + rows.first, top + rows.end - 1, first_tile + i,
                                   scratch_.ranges[tile_row_]),
                 ints, &steps[i + 1]);
    }
    List<kMaxTiles + 1> changes;
    int change_count = 0;
    for (int i = 0; i < count; i += LaneCount(ints)) {
      const IntVec at = hn::Add(hn::Iota(ints, 0), AllInts(i));
      const IntMask same = hn::Eq(hn::LoadU(ints, &steps[i]), hn::LoadU(ints, &steps[i + 1]));
      change_count +=
          Append(at, hn::AndNot(same, hn::Lt(at, AllInts(count))), &changes[change_count]);
    }
    changes[change_count] = count;
    for (int run = 0; run < change_count; ++run) {
      const Columns columns{(first_tile + changes[run]) * kTileColumns,
                            (first_tile + changes[run + 1]) * kTileColumns};
      const int step = steps[changes[run] + 1];
      if (step == kCrossing) {
        tests_.Add(spans, columns);
      } else if (step != 0) {
        AddSpans(spans, columns, step);
      }
    }
  }

  HWY_INLINE void AddSpans(const PieceRows& spans, Columns columns, int step) {
    std::array<std::int32_t, kTileRows> begins;
    std::array<std::int32_t, kTileRows> ends;
    const int last = std::min(columns.end, band_.framebuffer.bounds.width);
    for (int i = 0; i < spans.rows.end - spans.rows.first; ++i) {
      begins[i] = std::clamp(spans.begins[i], columns.first, last);
      ends[i] = std::clamp(spans.ends[i], begins[i], last);
    }
    AddDifferences(spans.rows, begins.data(), step);
    AddDifferences(spans.rows, ends.data(), -step);
    band_.touched[tile_row_] = band_.touched[tile_row_].With({columns.first, last + 1});
  }

  // Those that have not cancelled.
  HWY_NOINLINE void WalkEdges() {
    const Ints ints;
    std::int32_t* const tallies = scratch_.tallies.data();
    const std::int32_t* const tops = work_.edges->tops().data();
    const std::int32_t* const bottoms = work_.edges->bottoms().data();
    List<kBatch> edges;
    List<kBatch> steps;
    for (int edge = first_edge_ / kMaxInts * kMaxInts; edge < end_edge_;) {
      int count = 0;
      for (; edge < end_edge_ && count < kBatch; edge += LaneCount(ints)) {
        std::int32_t* const begun = tallies + EdgeTable::TallyOf(edge);
        const IntVec sums =
            hn::Sub(hn::LoadU(ints, begun), hn::LoadU(ints, begun + EdgeTable::kRun));
        hn::StoreU(AllInts(0), ints, begun);
        hn::StoreU(AllInts(0), ints, begun + EdgeTable::kRun);
        const IntMask here =
            hn::And(hn::Lt(hn::LoadU(ints, tops + edge), AllInts(top_ + kTileRows)),
                    hn::Gt(hn::LoadU(ints, bottoms + edge), AllInts(top_)));
        const IntMask chosen = hn::AndNot(hn::Eq(sums, AllInts(0)), here);
        StoreChosen(ints, sums, chosen, &steps[count]);
        count += Append(hn::Add(hn::Iota(ints, 0), AllInts(edge)), chosen, &edges[count]);
      }
      for (int i = 0; i < count; ++i) Walk(edges[i], steps[i]);
    }
    tallies[0] = tallies[EdgeTable::kRun] = 0;  // Edge 0 is in no group's range.
  }

  HWY_INLINE void Walk(int edge, int step) {
    const int top = std::max(work_.edges->tops()[edge], top_);
    const int count = std::min(work_.edges->bottoms()[edge], top_ + kTileRows) - top;
    const SpanLimit limit = work_.edges->LimitFrom(edge, top);
    const Rect& drawable = work_.pipeline->drawable;
    std::array<std::int32_t, kTileRows> columns;
    for (int row = 0; row < kTileRows; row += LaneCount(Doubles())) {
      const DoubleVec rows = hn::Add(hn::Iota(Doubles(), 0), AllDoubles(row));
      const DoubleVec at =
          hn::Add(AllDoubles(limit.at_top), hn::Mul(AllDoubles(limit.per_row), rows));
      const DoubleVec within = hn::Clamp(at, AllDoubles(drawable.x), AllDoubles(drawable.right()));
      hn::StoreU(hn::DemoteTo(HalfInts(), within), HalfInts(), &columns[row]);
    }
    const int first = top - band_.band * kBandRows;
    AddDifferences({first, first + count}, columns.data(), step);
    const auto [least, greatest] = std::minmax(columns[0], columns[count - 1]);
    band_.touched[tile_row_] = band_.touched[tile_row_].With({least, greatest + 1});
  }

  // In each of the rows, the counts from its column onwards gain the step.
  HWY_INLINE void AddDifferences(BandRows rows, const std::int32_t* columns, int step) {
    const std::ptrdiff_t pitch = band_.framebuffer.depth.width;
    const auto add = [&]<class Difference>(Difference* row) {
      row += rows.first * pitch;
      for (int i = 0; i < rows.end - rows.first; ++i, row += pitch) {
        row[columns[i]] = static_cast<Difference>(row[columns[i]] + step);
      }
    };
    if (band_.target.InBytes()) {
      add(scratch_.byte_differences.data());
    } else {
      add(scratch_.wide_differences.data());
    }
  }

  const CountWork& work_;
  BandCounts& band_;
  BandCounts::Scratch& scratch_;
  Sorter sorter_;
  FragmentTests tests_;
  int tile_row_ = 0;    // Of the band.
  int top_ = 0;         // Its first row, of the target.
  int first_edge_ = 0;  // Those with tallies are among these.
  int end_edge_ = 0;
};

void CountKernel(const CountWork& work, BandCounts& band, BandCounts::Scratch& scratch) {
  Counter(work, band, scratch).Run();
}

void SumKernel(const BandCounts& band, BandCounts::Scratch& scratch) {
  const hn::CappedTag<std::uint8_t, Framebuffer::kRowPadding> bytes;
  const int top = band.band * kBandRows;
  std::uint8_t* const stencil = &band.framebuffer.stencil.at(0, top);
  const std::ptrdiff_t pitch = band.framebuffer.stencil.width;
  for (int row = 0; row < std::min(kBandRows, band.framebuffer.bounds.height - top); ++row) {
    const Columns& touched = band.touched[row / kTileRows];
    const std::ptrdiff_t first = row * pitch + touched.first;
    const std::ptrdiff_t end = row * pitch + touched.end;
    if (touched.empty()) continue;
    if (band.target.InBytes()) {
      SumDifferences(bytes, scratch.byte_differences.data(), first, end,
                     [&](std::ptrdiff_t at, auto sums) HWY_ATTR {
                       hn::StoreU(hn::Add(hn::LoadU(bytes, stencil + at), sums), bytes,
                                  stencil + at);
                     });
      continue;
    }
    WithCounts(band, [&](auto counts) HWY_ATTR {
      SumDifferences(Ints(), scratch.wide_differences.data(), first, end,
                     [&](std::ptrdiff_t at, IntVec sums) HWY_ATTR { counts.Add(at, sums); });
    });
  }
}

}  // namespace
}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gnomon {
namespace {

BandCounts::Scratch& ThreadScratch() {
  thread_local BandCounts::Scratch scratch;
  return scratch;
}

template <class Value>
void GrowTo(std::vector<Value>& values, std::size_t size) {
  if (values.size() < size) values.resize(size);
}

// Of the outlines that reach the band.
Columns OutlinedColumns(const CountWork& work, int band) {
  Columns columns;
  for (const Chunk& chunk : work.chunks) {
    if (!chunk.Reaches(band)) continue;
    for (const OutlineGroup& group : chunk.outlines()) {
      const Rect& bounds = group.bounds;
      if (bounds.y >= (band + 1) * kBandRows || bounds.bottom() <= band * kBandRows) continue;
      columns = columns.With({bounds.x, bounds.right()});
    }
  }
  return columns;
}

}  // namespace

HWY_EXPORT(CountKernel);
HWY_EXPORT(SumKernel);

void BandCounts::Add(const CountWork& work) {
  if (std::ranges::none_of(work.chunks, [&](const Chunk& chunk) { return chunk.Reaches(band); })) {
    return;
  }
  if (work.target != target) Flush();
  target = work.target;
  Scratch& scratch = ThreadScratch();
  const Columns columns = OutlinedColumns(work, band);
  if (summarized.With(columns) != summarized) {
    tiles.Measure(framebuffer, band, columns);
    summarized = tiles.measured();
    for (int row = 0; row < kTileRowsInBand; ++row) tiles.Summarize(row, scratch.ranges[row]);
  }
  const std::size_t pixels = std::size_t{kBandRows} * framebuffer.stencil.width;
  if (target.InBytes()) {
    GrowTo(scratch.byte_differences, pixels);
  } else {
    GrowTo(scratch.wide_differences, pixels);
  }
  GrowTo(scratch.tallies, 2 * work.edges->tops().size());
  HWY_DYNAMIC_DISPATCH(CountKernel)(work, *this, scratch);
}

void BandCounts::Flush() {
  if (std::ranges::all_of(touched, &Columns::empty)) return;
  HWY_DYNAMIC_DISPATCH(SumKernel)(*this, ThreadScratch());
  touched = {};
}

}  // namespace gnomon
#endif
