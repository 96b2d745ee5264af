// The larger pieces of a draw that only counts, in the form that is sorted against stored depths a
// vector at a time, and the edges that they share.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/raster/tuned/piece.h"

namespace gnomon {

struct SnappedPoint {
  std::int32_t x = 0;  // In subpixels.
  std::int32_t y = 0;

  friend bool operator==(const SnappedPoint&, const SnappedPoint&) = default;
};

using SnappedCorners = std::array<SnappedPoint, 3>;

// Up to this size, testing each fragment costs less than sorting.
inline bool IsSmall(const Piece& piece) {
  return piece.bounds.height <= 8 && piece.bounds.width <= 16;
}

// A piece has a long side from its top corner to its bottom one, and a bent side through its middle
// corner. Lengths are in pixels, from the centre of the depth plane's anchor.
struct OutlineGroup {
  static constexpr std::size_t kSize = 16;
  template <class Value>
  using PerPiece = std::array<Value, kSize>;

  // `index` is the piece's place in its chunk.
  void Add(const Piece& piece, std::size_t index, SnappedCorners corners);

  PerPiece<std::int32_t> top{};  // The rows of the bounds; none in an unused lane.
  PerPiece<std::int32_t> bottom{};
  PerPiece<std::int32_t> anchor_x{};
  PerPiece<std::int32_t> anchor_y{};
  PerPiece<float> middle_y{};
  PerPiece<float> bent_x{};  // These two, at middle_y.
  PerPiece<float> long_x{};
  PerPiece<float> long_slope{};
  PerPiece<float> upper_slope{};
  PerPiece<float> lower_slope{};
  PerPiece<float> at_anchor{};
  PerPiece<float> per_x{};
  PerPiece<float> per_y{};
  PerPiece<float> depth_error{};  // The most by which a fragment lies beyond the outline's depths.
  PerPiece<std::int32_t> front{};
  PerPiece<std::int32_t> pieces{};
  std::array<PerPiece<std::int32_t>, 3> tallies{};  // Of its edges: see EdgeTable.
  PerPiece<SnappedCorners> sorted{};                // From the top.
  std::size_t size = 0;
  Rect bounds{};
  int first_edge = 0;  // Its edges are among these.
  int end_edge = 0;
};

// The distinct edges of some pieces. They are matched by their snapped ends, so neither indices nor
// clipping matter. Each has two tallies: of the steps that begin at it, going right, and of those
// that end there.
class EdgeTable {
 public:
  // Tallies lie in runs of this many of one kind. Flipping this bit gives an edge's other tally.
  static constexpr int kRun = 16;
  static constexpr int TallyOf(int edge) { return 2 * edge - edge % kRun; }

  // Forgets all edges, and makes room for those of so many pieces.
  void Reset(std::size_t pieces, const Rect& drawable);
  // Enters the group's edges, and gives it their tallies.
  void Link(OutlineGroup& group);

  // The rows that each edge crosses, for a whole number of runs.
  std::span<const std::int32_t> tops() const { return tops_; }
  std::span<const std::int32_t> bottoms() const { return bottoms_; }

  // Its floor is the first column whose centre is on the edge or to its right.
  SpanLimit LimitFrom(int edge, int row) const {
    const auto& [from, to] = ends_[edge];
    const std::int64_t dx = to.x - from.x;
    const std::int64_t dy = to.y - from.y;
    return LimitOf({dy * kSubpixels, -dx * kSubpixels,
                    dy * (kSubpixels / 2 - from.x) - dx * (kSubpixels / 2 - from.y)},
                   row);
  }

 private:
  int Find(const SnappedPoint& from, const SnappedPoint& to);

  Rect drawable_;
  std::vector<std::int32_t> slots_;  // An open hash table of edges, in which 0 is none.
  std::vector<std::array<SnappedPoint, 2>> ends_;  // Edge 0 stands for all that cross no row.
  std::vector<std::int32_t> tops_;
  std::vector<std::int32_t> bottoms_;
};

}  // namespace gnomon
