#include "reference/raster/tuned/outline.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace gnomon {
namespace {

Rect Around(const Rect& a, const Rect& b) {
  const int x = std::min(a.x, b.x);
  const int y = std::min(a.y, b.y);
  return {x, y, std::max(a.right(), b.right()) - x, std::max(a.bottom(), b.bottom()) - y};
}

}  // namespace

// Without branches, which could not be predicted.
OutlinedPiece::OutlinedPiece(std::size_t index, const SnappedCorners& corners)
    : piece(static_cast<std::int32_t>(index)) {
  const auto& [a, b, c] = corners;
  const auto below = [](const SnappedPoint& p, const SnappedPoint& q) {
    return static_cast<std::size_t>(p.y > q.y);
  };
  sorted[below(a, b) + below(a, c)] = a;
  sorted[1 - below(a, b) + below(b, c)] = b;
  sorted[2 - below(a, c) - below(b, c)] = c;
}

OutlineGroup GroupOf(std::span<const OutlinedPiece> outlined, std::span<const Piece> pieces) {
  using Floats = OutlineGroup::PerPiece<float>;
  // From the first pixel's centre. These and their differences are below 2^24 subpixels, so exact.
  std::array<Floats, 3> x;
  std::array<Floats, 3> y;
  Floats anchor_x;
  Floats anchor_y;
  Floats at_anchor;
  Floats per_x;
  Floats per_y;
  OutlineGroup group;
  group.bounds = pieces[outlined[0].piece].bounds;
  for (std::size_t i = 0; i < OutlineGroup::kSize; ++i) {
    const OutlinedPiece& each = outlined[std::min(i, outlined.size() - 1)];
    const Piece& piece = pieces[each.piece];
    for (std::size_t corner = 0; corner < 3; ++corner) {
      x[corner][i] = static_cast<float>(each.sorted[corner].x) / kSubpixels - 0.5F;
      y[corner][i] = static_cast<float>(each.sorted[corner].y) / kSubpixels - 0.5F;
    }
    anchor_x[i] = static_cast<float>(piece.depth.x);
    anchor_y[i] = static_cast<float>(piece.depth.y);
    at_anchor[i] = piece.depth.at_anchor;
    per_x[i] = piece.depth.per_x;
    per_y[i] = piece.depth.per_y;
    const auto& [a, b, c] = each.sorted;
    const bool bends_left =
        std::int64_t{b.x - a.x} * (c.y - a.y) < std::int64_t{b.y - a.y} * (c.x - a.x);
    group.long_on_left[i] = 1 - 2 * static_cast<int>(bends_left);
    group.front[i] = static_cast<int>(piece.front);
    group.first_row[i] = static_cast<float>(piece.bounds.y);
    group.last_row[i] = static_cast<float>(i < outlined.size() ? piece.bounds.bottom() - 1 : -1);
    group.bounds = Around(group.bounds, piece.bounds);
  }
  // By value and in a loop of its own, so that compilers do this a vector at a time.
  const auto larger = [](float a, float b) { return a > b ? a : b; };
  for (std::size_t i = 0; i < OutlineGroup::kSize; ++i) {
    const auto slope = [&](std::size_t from, std::size_t to) {
      return (x[to][i] - x[from][i]) / larger(y[to][i] - y[from][i], 1.0F / kSubpixels);
    };
    const auto across = [&](std::size_t corner) { return x[corner][i] - anchor_x[i]; };
    const auto down = [&](std::size_t corner) { return y[corner][i] - anchor_y[i]; };
    const float run = slope(0, 2) * (y[1][i] - y[0][i]);
    group.middle_row[i] = y[1][i];
    group.column.on_long[i] = x[0][i] + run;
    group.column.on_bent[i] = x[1][i];
    group.column.long_slope[i] = slope(0, 2);
    group.column.upper_slope[i] = slope(0, 1);
    group.column.lower_slope[i] = slope(1, 2);
    group.depth.on_long[i] = at_anchor[i] + (per_x[i] * (across(0) + run) + per_y[i] * down(1));
    group.depth.on_bent[i] = at_anchor[i] + (per_x[i] * across(1) + per_y[i] * down(1));
    group.depth.long_slope[i] = per_x[i] * slope(0, 2) + per_y[i];
    group.depth.upper_slope[i] = per_x[i] * slope(0, 1) + per_y[i];
    group.depth.lower_slope[i] = per_x[i] * slope(1, 2) + per_y[i];
    // In units of 2^-24. The anchor's term is rounded twice in a fragment, and three times in the
    // outline. The greatest rise from it is rounded by 3 in a fragment, 8 in the middle row, 8
    // along a side, which is up to twice as long, and 2 in the last sums. The last term is for
    // underflow.
    const float rise =
        std::abs(per_x[i]) *
            larger(std::abs(across(0)), larger(std::abs(across(1)), std::abs(across(2)))) +
        std::abs(per_y[i]) * larger(std::abs(down(0)), std::abs(down(2)));
    group.depth_error[i] =
        0x6p-24F * std::abs(at_anchor[i]) + 0x18p-24F * rise + std::numeric_limits<float>::min();
  }
  return group;
}

void EdgeTable::Reset(std::size_t pieces, const Rect& drawable) {
  drawable_ = drawable;
  linked_ = 0;
  size_ = 1;
  const std::size_t most = 3 * pieces + 1 + kPadding;
  slots_.assign(std::bit_ceil(2 * most), 0);
  ends_.resize(most);
  tops_.assign(most, 0);
  bottoms_.assign(most, 0);
}

// The one branch is seldom taken. Whether an edge is new could not be predicted.
inline int EdgeTable::Find(const SnappedPoint& from, const SnappedPoint& to) {
  const auto first_row = [](int y) { return (y + kSubpixels / 2 - 1) >> kSubpixelBits; };
  const int top = std::max(first_row(from.y), drawable_.y);
  const int bottom = std::min(first_row(to.y), drawable_.bottom());
  const auto key = [](const SnappedPoint& point) { return std::bit_cast<std::uint64_t>(point); };
  // Knuth's multiplicative hash, The Art of Computer Programming, section 6.4.
  constexpr std::uint64_t kGolden = 0x9e3779b97f4a7c15;
  const std::uint64_t hash = (std::rotl(key(from) * kGolden, 32) + key(to)) * kGolden;
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = hash >> std::countl_zero(std::uint64_t{mask});
  const auto is_other = [&](int edge) {
    const std::uint64_t differs =
        (key(ends_[edge][0]) ^ key(from)) | (key(ends_[edge][1]) ^ key(to));
    return std::min<std::uint64_t>(differs, edge) != 0;
  };
  while (is_other(slots_[slot])) slot = (slot + 1) & mask;
  const int fresh = size_;
  const int is_new = static_cast<int>(slots_[slot] == 0) & static_cast<int>(top < bottom);
  ends_[fresh] = {from, to};
  tops_[fresh] = top;
  bottoms_[fresh] = bottom * is_new;
  size_ = fresh + is_new;
  return slots_[slot] += fresh * is_new;
}

EdgeRange EdgeTable::Link(std::span<OutlinedPiece> pieces) {
  linked_ += static_cast<int>(pieces.size());
  if (linked_ > kMaxSharers) {
    std::ranges::fill(slots_, 0);
    linked_ = static_cast<int>(pieces.size());
  }
  auto before_first = static_cast<unsigned>(size_ - 1);
  for (OutlinedPiece& piece : pieces) {
    const auto& [a, b, c] = piece.sorted;
    piece.edges = {Find(a, c), Find(a, b), Find(b, c)};
    for (const unsigned edge : piece.edges) before_first = std::min(before_first, edge - 1);
  }
  return {static_cast<int>(before_first) + 1, size_};
}

}  // namespace gnomon
