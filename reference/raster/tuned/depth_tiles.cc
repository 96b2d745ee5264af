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
void MeasureKernel(const Framebuffer& framebuffer, int top, Columns columns,
                   DepthRange* HWY_RESTRICT tiles) {
  const Image<StoredDepth>& depth = framebuffer.depth;
  const bool is_float = IsFloat(framebuffer.format);
  const auto scaled = [&](std::int32_t stored) {
    return is_float ? std::bit_cast<float>(stored) : static_cast<float>(stored);
  };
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
    tiles[x / kTileColumns] = {scaled(hn::GetLane(hn::MinOfLanes(tag, low))),
                               -scaled(hn::GetLane(hn::MaxOfLanes(tag, high)))};
  }
}

// From the first level, for the tiles from `first` up to `end`.
void SummarizeKernel(int first, int end, TileRanges& ranges) {
  const Floats floats;
  const std::ptrdiff_t pitch = 2L * ranges.pitch;
  float* level = &ranges.entries[0].least;
  for (int half = 1; half < end - first; half *= 2, level += pitch) {
    hn::StoreU(hn::Set(floats, std::numeric_limits<float>::max()), floats, level + 2L * end);
    for (int i = 2 * first; i < 2 * end; i += LaneCount(floats)) {
      const int next = std::min(i + 2 * half, 2 * end);
      hn::StoreU(hn::Min(hn::LoadU(floats, level + i), hn::LoadU(floats, level + next)), floats,
                 level + pitch + i);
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

void TileRanges::MakeRoom(const Framebuffer& framebuffer) {
  const int tiles = framebuffer.depth.width / kTileColumns;
  pitch = tiles + HWY_NAMESPACE::kMaxInts;
  const std::size_t levels = std::bit_width(static_cast<unsigned>(tiles)) + 1;
  entries.resize(std::max(entries.size(), levels * pitch));
}

void DepthTiles::Measure(const Framebuffer& framebuffer, int band, Columns columns) {
  // In steps, so that many small draws do not each widen the columns.
  constexpr int kStep = Framebuffer::kRowPadding;
  const Columns wanted =
      measured_.With({columns.first / kStep * kStep, (columns.end + kStep - 1) / kStep * kStep});
  const Columns had = measured_.empty() ? Columns{wanted.first, wanted.first} : measured_;
  for (int row = 0; row < kTileRowsInBand; ++row) {
    tiles_[row].resize(framebuffer.depth.width / kTileColumns);
    const int top = band * kBandRows + row * kTileRows;
    if (top >= framebuffer.bounds.height) continue;
    for (const Columns part : {Columns{wanted.first, had.first}, Columns{had.end, wanted.end}}) {
      HWY_DYNAMIC_DISPATCH(MeasureKernel)
      (framebuffer, top, part, tiles_[row].data());
    }
  }
  measured_ = wanted;
}

void DepthTiles::Summarize(int tile_row, TileRanges& ranges) const {
  const int first = measured_.first / kTileColumns;
  const int end = measured_.end / kTileColumns;
  std::copy_n(&tiles_[tile_row][first], end - first, &ranges.entries[first]);
  HWY_DYNAMIC_DISPATCH(SummarizeKernel)(first, end, ranges);
}

}  // namespace gnomon
#endif
