#pragma once

#include <array>
#include <bitset>
#include <cstdint>

#include "reference/raster/plain/framebuffer.h"
#include "reference/raster/tuned/piece.h"

namespace gnomon {

// Fills draws that only count. Where a row of a piece lies wholly before or behind the stored
// depths of a strip, it reads no depth: the idea of Greene, Kass and Miller 1993, "Hierarchical
// Z-Buffer Visibility", with one level.

// The least and the greatest stored depth in each row of each strip of one band. A strip is
// measured when a piece first needs it.
struct DepthRanges {
  static constexpr int kStripColumns = Framebuffer::kRowPadding;
  static constexpr int kMaxStrips = kMaxImageSize / kStripColumns;

  using PerRow = std::array<std::int32_t, kBandRows>;

  std::bitset<kMaxStrips> measured;  // To be reset when the band's depths change.
  alignas(64) std::array<PerRow, kMaxStrips> least;
  alignas(64) std::array<PerRow, kMaxStrips> greatest;
};

// The planes are laid out as a Framebuffer's, with its padding.
void FillCounts(const BandWork& work, const Image<StoredDepth>& depth, DepthRanges& ranges,
                Image<std::uint8_t>& counts);
void FillCounts(const BandWork& work, const Image<StoredDepth>& depth, DepthRanges& ranges,
                Image<std::int32_t>& counts);

// Whether the vector set-up and Fill take into account every field that the state uses.
bool CanFill(const State& state);

// For any such draw: ProcessFragment on each covered pixel, a vector at a time unless it
// ShadesOneByOne.
void Fill(const BandWork& work, Framebuffer& framebuffer);

}  // namespace gnomon
