#include "reference/raster/tuned/depth_tiles.h"

#include <algorithm>
#include <bit>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/raster/tuned/depth_tiles.cc"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/highway.h>

#include "reference/raster/tuned/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {
namespace {

// Padding in the last tile can only widen its range.
void MeasureKernel(const Image<StoredDepth>& depth, int top, Columns columns,
                   std::int32_t* HWY_RESTRICT least, std::int32_t* HWY_RESTRICT greatest) {
  const hn::CappedTag<std::int32_t, kTileColumns> tag;
  const std::ptrdiff_t pitch = depth.width;
  const std::ptrdiff_t rows = std::min(kTileRows, depth.height - top);
  for (int x = columns.first; x < columns.end; x += kTileColumns) {
    const StoredDepth* const tile = &depth.at(x, top);
    auto low = hn::Set(tag, std::numeric_limits<std::int32_t>::max());
    auto high = hn::Zero(tag);
    for (std::ptrdiff_t row = 0; row < rows; ++row) {
      for (int i = 0; i < kTileColumns; i += LaneCount(tag)) {
        const auto stored = hn::BitCast(
            tag, hn::LoadU(hn::RebindToUnsigned<decltype(tag)>(), tile + row * pitch + i));
        low = hn::Min(low, stored);
        high = hn::Max(high, stored);
      }
    }
    least[x / kTileColumns] = hn::GetLane(hn::MinOfLanes(tag, low));
    greatest[x / kTileColumns] = hn::GetLane(hn::MaxOfLanes(tag, high));
  }
}

// From the first level, for the tiles from `first` up to `end`.
void SummarizeKernel(int first, int end, TileRanges& ranges) {
  const Ints ints;
  const int pitch = ranges.pitch;
  std::int32_t* least = ranges.least.data();
  std::int32_t* greatest = ranges.greatest.data();
  for (int half = 1; half < end - first; half *= 2, least += pitch, greatest += pitch) {
    hn::StoreU(AllInts(std::numeric_limits<std::int32_t>::max()), ints, least + end);
    hn::StoreU(AllInts(0), ints, greatest + end);
    for (int i = first; i < end; i += LaneCount(ints)) {
      const int next = std::min(i + half, end);
      hn::StoreU(hn::Min(hn::LoadU(ints, least + i), hn::LoadU(ints, least + next)), ints,
                 least + pitch + i);
      hn::StoreU(hn::Max(hn::LoadU(ints, greatest + i), hn::LoadU(ints, greatest + next)), ints,
                 greatest + pitch + i);
    }
  }
}

}  // namespace
}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gnomon {

HWY_EXPORT(MeasureKernel);
HWY_EXPORT(SummarizeKernel);

void DepthTiles::Measure(const Framebuffer& framebuffer, int band, Columns columns) {
  // In steps, so that many small draws do not each widen the columns.
  constexpr int kStep = Framebuffer::kRowPadding;
  const Columns wanted =
      measured_.With({columns.first / kStep * kStep, (columns.end + kStep - 1) / kStep * kStep});
  const Columns had = measured_.empty() ? Columns{wanted.first, wanted.first} : measured_;
  for (int row = 0; row < kTileRowsInBand; ++row) {
    least_[row].resize(framebuffer.depth.width / kTileColumns);
    greatest_[row].resize(least_[row].size());
    const int top = band * kBandRows + row * kTileRows;
    if (top >= framebuffer.bounds.height) continue;
    for (const Columns part : {Columns{wanted.first, had.first}, Columns{had.end, wanted.end}}) {
      HWY_DYNAMIC_DISPATCH(MeasureKernel)
      (framebuffer.depth, top, part, least_[row].data(), greatest_[row].data());
    }
  }
  measured_ = wanted;
}

void DepthTiles::Summarize(int tile_row, TileRanges& ranges) const {
  const int first = measured_.first / kTileColumns;
  const int end = measured_.end / kTileColumns;
  ranges.pitch = end + HWY_NAMESPACE::kMaxInts;
  const std::size_t levels = std::bit_width(static_cast<unsigned>(end - first)) + 1;
  ranges.least.resize(std::max(ranges.least.size(), levels * ranges.pitch));
  ranges.greatest.resize(ranges.least.size());
  std::copy_n(&least_[tile_row][first], end - first, &ranges.least[first]);
  std::copy_n(&greatest_[tile_row][first], end - first, &ranges.greatest[first]);
  HWY_DYNAMIC_DISPATCH(SummarizeKernel)(first, end, ranges);
}

}  // namespace gnomon
#endif
