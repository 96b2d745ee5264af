// The least and the greatest stored depth in small tiles: the idea of Greene, Kass and Miller 1993,
// "Hierarchical Z-Buffer Visibility".
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "reference/raster/plain/framebuffer.h"
#include "reference/raster/tuned/piece.h"

namespace gnomon {

inline constexpr int kTileColumns = 8;
inline constexpr int kTileRows = 16;
inline constexpr int kTileRowsInBand = kBandRows / kTileRows;

// Columns from `first` up to `end`.
struct Columns {
  int first = 0;
  int end = 0;

  bool empty() const { return first >= end; }
  Columns With(const Columns& other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {std::min(first, other.first), std::max(end, other.end)};
  }
  friend bool operator==(const Columns&, const Columns&) = default;
};

// In the unit of a DepthPlane. Floats hold every stored depth exactly.
struct DepthRange {
  float least = 0;
  float negated_greatest = 0;  // So the lesser of each field gives the range about two.
};

// For one row of tiles. Entry level * pitch + i is about the 2^level tiles from tile i, so one
// look-up bounds any run of them. A level may be read for a vector past its last tile.
struct TileRanges {
  // It keeps the entries, if the width is the same.
  void MakeRoom(const Framebuffer& framebuffer);

  int pitch = 0;
  std::vector<DepthRange> entries;
};

// The tiles of one band. They are measured when first needed, and kept until its depths change.
class DepthTiles {
 public:
  const Columns& measured() const { return measured_; }
  void Forget() { measured_ = {}; }

  // Measures at least these columns.
  void Measure(const Framebuffer& framebuffer, int band, Columns columns);
  // Fills in the ranges of the measured columns.
  void Summarize(int tile_row, TileRanges& ranges) const;

 private:
  Columns measured_;
  std::array<std::vector<DepthRange>, kTileRowsInBand> tiles_;
};

}  // namespace gnomon
