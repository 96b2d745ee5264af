// Fills draws that only count. Under the top-left rule, a triangle's coverage is exactly the sum of
// its three directed edges. So in each row of depth tiles, a piece
// - that lies wholly on a side of the stored depths where it adds nothing is dropped;
// - that lies wholly on a side where it counts gives only its edges, to rows of differences that
//   are summed once. An edge that two such pieces share cancels, and is never walked;
// - that may cross the stored depths is tested pixel by pixel, but only in the tiles where it may.
// Pieces of a few pixels skip all this, and are tested at once.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/raster/plain/framebuffer.h"
#include "reference/raster/tuned/chunk.h"
#include "reference/raster/tuned/depth_tiles.h"
#include "reference/raster/tuned/outline.h"

namespace gnomon {

// The ways to count in which the order of the fragments cannot matter. Saturating steps commute
// while they all go one way: the result is their whole sum, clamped once.
enum class Counting : std::uint8_t { kWrapping, kSaturatingUp, kSaturatingDown };

// Where counts go, and how.
struct CountTarget {
  Counting counting = Counting::kWrapping;
  Image<std::int32_t>* wide = nullptr;  // In place of the stencil, and laid out as it is.

  bool InBytes() const { return counting == Counting::kWrapping && wide == nullptr; }
  friend bool operator==(const CountTarget&, const CountTarget&) = default;
};

struct CountWork {
  const Pipeline* pipeline = nullptr;
  std::span<const Chunk> chunks;
  const EdgeTable* edges = nullptr;  // Of the chunks' outlines.
  CountTarget target;
};

// What one thread has yet to add to a band.
struct BandCounts {
  // Each thread keeps one, in which the differences and the tallies are 0 between uses.
  struct Scratch {
    std::vector<std::uint8_t> byte_differences;  // Either kind has the pitch of the planes.
    std::vector<std::int32_t> wide_differences;
    std::vector<std::int32_t> tallies;
    std::array<TileRanges, kTileRowsInBand> ranges;
    bool in_use = false;
  };

  Framebuffer& framebuffer;
  DepthTiles& tiles;
  int band = 0;
  CountTarget target{};
  std::array<Columns, kTileRowsInBand> touched{};  // By differences.
  Columns summarized{};                            // In the scratch's ranges.
  bool holds_scratch = false;

  // The counts are complete only after Flush, which must come before any other use of the band.
  void Add(const CountWork& work);
  void Flush();
};

}  // namespace gnomon
