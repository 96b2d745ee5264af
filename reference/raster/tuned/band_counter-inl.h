// Counting a draw by the edges of its pieces, where they lie on one side of the stored depths.
#if defined(GNOMON_RASTER_BAND_COUNTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GNOMON_RASTER_BAND_COUNTER_INL_H
#undef GNOMON_RASTER_BAND_COUNTER_INL_H
#else
#define GNOMON_RASTER_BAND_COUNTER_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>

#include "reference/raster/tuned/counter.h"
#include "reference/raster/tuned/fragment_counter-inl.h"
#include "reference/raster/tuned/sort-inl.h"
#include "reference/raster/tuned/spans-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {
// NOLINTNEXTLINE(misc-anonymous-namespace-in-header): it is a part of count_kernel.cc alone.
namespace {

// A crossing piece with rows of more pixels than this is sorted again, tile by tile.
constexpr int kWideRow = 32;

// Takes one draw through one band.
class Counter {
 public:
  Counter(const CountWork& work, BandCounts& band, BandCounts::Scratch& scratch)
      : work_(work),
        band_(band),
        scratch_(scratch),
        sorter_(*work.pipeline),
        tests_(*work.pipeline, band) {}

  void Run() {
    for (const Chunk& chunk : work_.chunks) {
      if (!chunk.Reaches(band_.band)) continue;
      tests_.AddSmall(chunk);
      SortChunk(chunk);
    }
    WalkEdges();
    tests_.Finish();
  }

 private:
  static constexpr int kBatch = Slabs::kCapacity;
  // An edge's tally is the sum of the steps that begin at it, going right, less those that end
  // there. The lower row of tiles has the upper 16 bits.
  static_assert(kTileRowsInBand == 2);

  HWY_INLINE void SortChunk(const Chunk& chunk) {
    std::array<int, kBatch / OutlineGroup::kSize> groups;
    std::size_t count = 0;
    for (int i = 0; i < std::ssize(chunk.outlines()); ++i) {
      groups[count] = i;
      count += static_cast<std::size_t>(ReachesBand(chunk.outlines()[i].bounds, band_.band));
      if (count == groups.size())
        SortGroups(chunk, std::span(groups).first(std::exchange(count, 0)));
    }
    if (count > 0) SortGroups(chunk, std::span(groups).first(count));
  }

  HWY_INLINE Columns ColumnsOfSlabs(std::size_t count) const {
    const Ints ints;
    IntVec first = AllInts(0xffff);
    IntVec last = AllInts(-1);
    for (const Slabs& slabs : slabs_) {
      for (std::size_t i = 0; i < count; i += hn::Lanes(ints)) {
        const IntVec tiles = hn::Load(ints, &slabs.tiles[i]);
        first = hn::Min(first, hn::And(tiles, AllInts(0xffff)));
        last = hn::Max(last, tiles);
      }
    }
    return {hn::GetLane(hn::MinOfLanes(ints, first)) * kTileColumns,
            ((hn::GetLane(hn::MaxOfLanes(ints, last)) >> 16) + 1) * kTileColumns};
  }

  HWY_INLINE void Summarize(Columns columns) {
    if (columns.empty() || band_.summarized.With(columns) == band_.summarized) return;
    band_.tiles.Measure(band_.framebuffer, band_.band, columns);
    band_.summarized = band_.tiles.measured();
    for (int row = 0; row < kTileRowsInBand; ++row)
      band_.tiles.Summarize(row, scratch_.ranges[row]);
  }

  HWY_NOINLINE void FindAllSlabs(const Chunk& chunk, std::span<const int> groups) {
    for (int row = 0; row < kTileRowsInBand; ++row) {
      const TileRanges& ranges = scratch_.ranges[row];
      Slabs& slabs = slabs_[row];
      const int top = band_.band * kBandRows + row * kTileRows;
      for (std::size_t i = 0; i < groups.size(); ++i) {
        FindSlabs(chunk.outlines()[groups[i]], top, ranges.pitch, slabs, i * OutlineGroup::kSize);
      }
    }
    Summarize(ColumnsOfSlabs(groups.size() * OutlineGroup::kSize));
    // One by one, which costs less than the processors' own gathers.
    const DepthRange* const upper = scratch_.ranges[0].entries.data();
    const DepthRange* const lower = scratch_.ranges[1].entries.data();
    for (std::size_t i = 0; i < groups.size() * OutlineGroup::kSize; ++i) {
      hwy::CopyBytes<sizeof(DepthRange)>(upper + slabs_[0].entries[i], &slabs_[0].stored[i]);
      hwy::CopyBytes<sizeof(DepthRange)>(lower + slabs_[1].entries[i], &slabs_[1].stored[i]);
    }
  }

  HWY_NOINLINE void SortGroups(const Chunk& chunk, std::span<const int> groups) {
    FindAllSlabs(chunk, groups);
    const Ints ints;
    const Sorter sorter = sorter_;
    List<kBatch> counting;      // Outlines.
    List<kBatch> tallies;       // For their long edges.
    List<2 * kBatch> crossing;  // Twice the place of a slab, plus its row.
    int counting_count = 0;
    int crossing_count = 0;
    for (std::size_t at = 0; at < groups.size() * OutlineGroup::kSize; at += hn::Lanes(ints)) {
      const int index = groups[at / OutlineGroup::kSize];
      const OutlineGroup& group = chunk.outlines()[index];
      const std::size_t lane = at % OutlineGroup::kSize;
      const IntMask front = hn::Gt(hn::LoadU(ints, &group.front[lane]), AllInts(0));
      const auto whole_steps = [&](int row) HWY_ATTR {
        const Slabs& slabs = slabs_[row];
        const IntVec steps = hn::IfThenZeroElse(
            hn::Lt(hn::Load(ints, &slabs.tiles[at]), AllInts(0)),
            sorter.StepsOf(front, hn::Load(Floats(), &slabs.low[at]),
                           hn::Load(Floats(), &slabs.high[at]), &slabs.stored[at]));
        const IntMask crosses = hn::Eq(steps, AllInts(kCrossing));
        const IntVec places =
            hn::Add(hn::ShiftLeft<1>(hn::Iota(ints, 0)), AllInts(2 * static_cast<int>(at) + row));
        crossing_count += Append(places, crosses, &crossing[crossing_count]);
        return hn::IfThenZeroElse(crosses, steps);
      };
      const IntVec upper = whole_steps(0);
      const IntVec both = hn::Add(upper, hn::ShiftLeft<16>(whole_steps(1)));
      const IntMask counts = hn::Ne(both, AllInts(0));
      StoreChosen(ints, hn::Mul(both, hn::LoadU(ints, &group.long_on_left[lane])), counts,
                  &tallies[counting_count]);
      const auto first = static_cast<int>(index * OutlineGroup::kSize + lane);
      counting_count +=
          Append(hn::Add(hn::Iota(ints, 0), AllInts(first)), counts, &counting[counting_count]);
    }
    Tally(chunk, std::span(counting).first(counting_count), tallies.data());
    for (const unsigned place : std::span(crossing).first(crossing_count)) {
      const std::size_t at = place / 2;
      Cross(chunk, groups[at / OutlineGroup::kSize], at, static_cast<int>(place % 2));
    }
  }

  HWY_INLINE void Tally(const Chunk& chunk, std::span<const std::int32_t> outlines,
                        const std::int32_t* amounts) {
    if (outlines.empty()) return;
    std::int32_t* const tallies = scratch_.tallies.data();
    const OutlinedPiece* const outlined = chunk.outlined().data();
    for (std::size_t i = 0; i < outlines.size(); ++i) {
      const auto [long_edge, upper_edge, lower_edge] = outlined[outlines[i]].edges;
      const std::int32_t amount = amounts[i];
      tallies[long_edge] += amount;
      tallies[upper_edge] -= amount;
      tallies[lower_edge] -= amount;
    }
    tallies[0] = 0;
    first_edge_ = std::min(first_edge_, chunk.edges().first);
    end_edge_ = std::max(end_edge_, chunk.edges().end);
  }

  // For the slab at a place in slabs_.
  HWY_INLINE void Cross(const Chunk& chunk, int group, std::size_t at, int row) {
    const std::size_t lane = at % OutlineGroup::kSize;
    const Piece& piece = chunk.pieces()[chunk.outlined()[group * OutlineGroup::kSize + lane].piece];
    const BandRows in_band = RowsInBand(piece, band_.band);
    const BandRows rows{std::max(in_band.first, row * kTileRows),
                        std::min(in_band.end, (row + 1) * kTileRows)};
    const int first_tile = slabs_[row].tiles[at] & 0xffff;
    const int end_tile = (slabs_[row].tiles[at] >> 16) + 1;
    const OutlineGroup::Linear& column = chunk.outlines()[group].column;
    const float widest = std::min(std::abs(column.on_long[lane] - column.on_bent[lane]),
                                  static_cast<float>((end_tile - first_tile - 1) * kTileColumns));
    if (widest <= kWideRow) {
      tests_.Add(piece, rows);
    } else {
      CrossByTiles(piece, rows, first_tile, end_tile);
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
      hn::StoreU(sorter_.StepsInTiles(piece, top + rows.first, top + rows.end - 1, first_tile + i,
                                      scratch_.ranges[rows.first / kTileRows]),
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
    Touch(spans.rows, {columns.first, last + 1});
  }

  // Those that have not cancelled.
  HWY_NOINLINE void WalkEdges() {
    static_assert(EdgeTable::kPadding >= kMaxInts);
    const Ints ints;
    std::int32_t* const tallies = scratch_.tallies.data();
    const std::int32_t* const tops = work_.edges->tops().data();
    const std::int32_t* const bottoms = work_.edges->bottoms().data();
    const int top = band_.band * kBandRows;
    const int end = end_edge_;
    List<kBatch> edges;
    List<kBatch> chosen_tallies;
    for (int edge = first_edge_; edge < end;) {
      int count = 0;
      for (; edge < end && count < kBatch; edge += LaneCount(ints)) {
        const IntVec sums = hn::LoadU(ints, tallies + edge);
        hn::StoreU(AllInts(0), ints, tallies + edge);
        const IntMask here = hn::And(hn::Lt(hn::LoadU(ints, tops + edge), AllInts(top + kBandRows)),
                                     hn::Gt(hn::LoadU(ints, bottoms + edge), AllInts(top)));
        const IntMask chosen = hn::AndNot(hn::Eq(sums, AllInts(0)), here);
        StoreChosen(ints, sums, chosen, &chosen_tallies[count]);
        count += Append(hn::Add(hn::Iota(ints, 0), AllInts(edge)), chosen, &edges[count]);
      }
      for (int i = 0; i < count; ++i) {
        const int upper = static_cast<std::int16_t>(chosen_tallies[i]);
        Walk(edges[i], top, upper);
        Walk(edges[i], top + kTileRows, (chosen_tallies[i] - upper) >> 16);
      }
    }
  }

  // Through one row of tiles.
  HWY_INLINE void Walk(int edge, int tiles_top, int step) {
    const int top = std::max(work_.edges->tops()[edge], tiles_top);
    const int count = std::min(work_.edges->bottoms()[edge], tiles_top + kTileRows) - top;
    if (step == 0 || count <= 0) return;
    const SpanLimit limit = work_.edges->LimitFrom(edge, top);
    std::array<std::int32_t, kTileRows> columns;
    for (int row = 0; row < kTileRows; row += LaneCount(Doubles())) {
      const DoubleVec rows = hn::Add(hn::Iota(Doubles(), 0), AllDoubles(row));
      hn::StoreU(ColumnsOf(LimitIn(limit, rows), work_.pipeline->drawable), HalfInts(),
                 &columns[row]);
    }
    const int first = top - band_.band * kBandRows;
    AddDifferences({first, first + count}, columns.data(), step);
    const auto [least, greatest] = std::minmax(columns[0], columns[count - 1]);
    Touch({first, first + count}, {least, greatest + 1});
  }

  HWY_INLINE void Touch(BandRows rows, Columns columns) {
    Columns& touched = band_.touched[rows.first / kTileRows];
    touched = touched.With(columns);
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
  FragmentCounter tests_;
  std::array<Slabs, kTileRowsInBand> slabs_;
  int first_edge_ = std::numeric_limits<int>::max();  // Those with tallies are among these.
  int end_edge_ = 0;
};

}  // namespace
}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
