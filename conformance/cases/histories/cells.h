// What the draws of a history cover: cells that all of them share, each at a depth of its own.
#pragma once

#include <array>
#include <cstdint>

#include "reference/lattice/builder.h"

namespace gnomon {

inline constexpr Rect kHistoryTile{0, 0, 64, 32};
inline constexpr int kCells = 28;

// For each cell, 0 if a draw leaves it out, or 1 to 4 for a depth of 1, 3, 5 or 7 eighths.
using Relief = std::array<std::uint8_t, kCells>;

// That of a history's first, second, third or fourth draw. Somewhere the first three lie in each
// order of depth, in whole blocks. Elsewhere each two lie in both orders or tie, and each is alone.
Relief ReliefOfDraw(int number);

// The cells as triangles that fill kHistoryTile, with both windings. Twelve hold an aligned block
// of 8 by 8 pixels, since a coarse depth buffer learns only from a block that one triangle covers.
// Alpha rises from 0 to 1 across each.
Corners TileCells(const Relief& relief);

// The cells as rectangles that fill any area, whose sides need not be powers of two.
Corners StretchedCells(const Relief& relief, const Rect& area);

// Layers whose test shows the depth that kHistoryTile holds. In each block one layer slopes from 0
// to 1, so that it passes in a bar as long as the depth. Two level ones meet any stale bound.
Corners DepthGauge(bool reversed);

}  // namespace gnomon
