#include "reference/raster/tuned/counter.h"

#include <algorithm>
#include <cmath>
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
constexpr int kWideRow = 32;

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
  if (scratch.in_use && !holds_scratch) scratch = {};  // An exception ended its last use.
  scratch.in_use = holds_scratch = true;
  for (TileRanges& ranges : scratch.ranges) ranges.MakeRoom(framebuffer);
  const std::size_t pixels = std::size_t{kBandRows} * framebuffer.stencil.width;
  if (target.InBytes()) {
    GrowTo(scratch.byte_differences, pixels);
  } else {
    GrowTo(scratch.wide_differences, pixels);
  }
  GrowTo(scratch.tallies, work.edges->tops().size());
  HWY_DYNAMIC_DISPATCH(CountKernel)(work, *this, scratch);
}

void BandCounts::Flush() {
  if (!holds_scratch) return;
  Scratch& scratch = ThreadScratch();
  HWY_DYNAMIC_DISPATCH(SumKernel)(*this, scratch);
  scratch.in_use = holds_scratch = false;
  touched = {};
  summarized = {};
}

}  // namespace gnomon
#endif
