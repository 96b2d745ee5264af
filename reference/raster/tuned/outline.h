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

// A piece has a long side from its top corner to its bottom one, and a bent side through its middle
// corner. A quantity that is linear in the piece, such as the column or the depth, is given along
// both by its values in the middle corner's row, and its changes for each row.
struct OutlineGroup {
  static constexpr std::size_t kSize = 16;
  template <class Value>
  using PerPiece = std::array<Value, kSize>;

  struct Linear {
    PerPiece<float> on_long;
    PerPiece<float> on_bent;
    PerPiece<float> long_slope;
    PerPiece<float> upper_slope;
    PerPiece<float> lower_slope;
  };

  PerPiece<float> first_row;  // Of the bounds. An unused lane's is past its last.
  PerPiece<float> last_row;
  PerPiece<float> middle_row;
  Linear column;  // A pixel's centre is at a whole number.
  Linear depth;
  PerPiece<float> depth_error;  // The most by which a fragment lies beyond the outline's depths.
  PerPiece<std::int32_t> front;
  PerPiece<std::int32_t> long_on_left;  // 1, or -1 if it is on the right.
  Rect bounds;
};

// What an outline is made from. Outline i of a chunk is lane i % kSize of group i / kSize.
struct OutlinedPiece {
  OutlinedPiece(std::size_t index, const SnappedCorners& corners);

  SnappedCorners sorted;                // From the top.
  std::int32_t piece;                   // In its chunk.
  std::array<std::int32_t, 3> edges{};  // The long one first.
};

// For up to OutlineGroup::kSize of them.
OutlineGroup GroupOf(std::span<const OutlinedPiece> outlined, std::span<const Piece> pieces);

struct EdgeRange {
  int first = 0;
  int end = 0;
};

// The distinct edges of some pieces. They are matched by their snapped ends, so neither indices nor
// clipping matter.
class EdgeTable {
 public:
  // No edge belongs to more pieces, so the sum of their steps fits in 15 bits and a sign.
  static constexpr int kMaxSharers = 0x3fff;
  static constexpr std::size_t kPadding = 16;

  // Forgets all edges, and makes room for those of so many pieces.
  void Reset(std::size_t pieces, const Rect& drawable);
  // Gives the pieces their edges, and returns a range that holds them all but edge 0.
  EdgeRange Link(std::span<OutlinedPiece> pieces);

  // The rows that each edge crosses, and then at least kPadding empty ranges.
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
  int linked_ = 0;  // Pieces, since the slots were emptied.
  int size_ = 0;
  std::vector<std::int32_t> slots_;  // An open hash table of edges, in which 0 is none.
  std::vector<std::array<SnappedPoint, 2>> ends_;  // Edge 0 stands for all that cross no row.
  std::vector<std::int32_t> tops_;
  std::vector<std::int32_t> bottoms_;
};

}  // namespace gnomon
