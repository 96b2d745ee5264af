#include "reference/raster/tuned/outline.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace gnomon {
namespace {

// Without branches, which could not be predicted.
SnappedCorners FromTheTop(const SnappedCorners& corners) {
  const auto& [a, b, c] = corners;
  const auto below = [](const SnappedPoint& p, const SnappedPoint& q) {
    return static_cast<std::size_t>(p.y > q.y);
  };
  SnappedCorners sorted;
  sorted[below(a, b) + below(a, c)] = a;
  sorted[1 - below(a, b) + below(b, c)] = b;
  sorted[2 - below(a, c) - below(b, c)] = c;
  return sorted;
}

Rect Around(const Rect& a, const Rect& b) {
  const int x = std::min(a.x, b.x);
  const int y = std::min(a.y, b.y);
  return {x, y, std::max(a.right(), b.right()) - x, std::max(a.bottom(), b.bottom()) - y};
}

double SlopeBetween(const SnappedPoint& from, const SnappedPoint& to) {
  return static_cast<double>(to.x - from.x) / std::max(to.y - from.y, 1);
}

bool BendsLeft(const SnappedCorners& sorted) {
  const auto& [a, b, c] = sorted;
  return std::int64_t{b.x - a.x} * (c.y - a.y) < std::int64_t{b.y - a.y} * (c.x - a.x);
}

}  // namespace

void OutlineGroup::Add(const Piece& piece, std::size_t index, SnappedCorners corners) {
  const std::size_t i = size++;
  const DepthPlane& plane = piece.depth;
  bounds = i == 0 ? piece.bounds : Around(bounds, piece.bounds);
  top[i] = piece.bounds.y;
  bottom[i] = piece.bounds.bottom();
  anchor_x[i] = plane.x;
  anchor_y[i] = plane.y;
  at_anchor[i] = plane.at_anchor;
  per_x[i] = plane.per_x;
  per_y[i] = plane.per_y;
  front[i] = static_cast<int>(piece.front);
  pieces[i] = static_cast<int>(index);
  corners = sorted[i] = FromTheTop(corners);
  for (SnappedPoint& corner : corners) {
    corner.x -= plane.x * kSubpixels + kSubpixels / 2;
    corner.y -= plane.y * kSubpixels + kSubpixels / 2;
  }
  // These are below 2^24, so floats hold them exactly.
  const auto& [a, b, c] = corners;
  const auto pixels = [](auto subpixels) { return static_cast<float>(subpixels) / kSubpixels; };
  const double slope = SlopeBetween(a, c);
  middle_y[i] = pixels(b.y);
  bent_x[i] = pixels(b.x);
  long_x[i] = pixels(a.x + slope * (b.y - a.y));
  long_slope[i] = static_cast<float>(slope);
  upper_slope[i] = static_cast<float>(SlopeBetween(a, b));
  lower_slope[i] = static_cast<float>(SlopeBetween(b, c));
  // In units of 2^-24 of each term's size: a fragment's depth is rounded by at most 3, that of a
  // point of the outline by 4 with this error added, and the point's column by 6. The anchor's term
  // has no product, and no column. The last term is for underflow.
  const float reach_x = pixels(std::max({std::abs(a.x), std::abs(b.x), std::abs(c.x)}));
  const float reach_y = pixels(std::max(std::abs(a.y), std::abs(c.y)));
  depth_error[i] = 0x6p-24F * std::abs(plane.at_anchor) +
                   0x10p-24F * (std::abs(plane.per_x) * reach_x + std::abs(plane.per_y) * reach_y) +
                   std::numeric_limits<float>::min();
}

void EdgeTable::Reset(std::size_t pieces, const Rect& drawable) {
  drawable_ = drawable;
  const std::size_t most = (3 * pieces / kRun + 1) * kRun;
  slots_.assign(std::bit_ceil(2 * most), 0);
  ends_.reserve(most);
  ends_.resize(1);
  tops_.assign(most, 0);
  bottoms_.assign(most, 0);
}

void EdgeTable::Link(OutlineGroup& group) {
  int first = std::numeric_limits<int>::max();
  int last = 0;
  for (std::size_t i = 0; i < group.size; ++i) {
    const auto& [a, b, c] = group.sorted[i];
    const std::array edges{Find(a, c), Find(a, b), Find(b, c)};
    const int bent_side = BendsLeft(group.sorted[i]) ? 0 : kRun;
    for (std::size_t side = 0; side < edges.size(); ++side) {
      const int edge = edges[side];
      group.tallies[side][i] = TallyOf(edge) + (side == 0 ? kRun - bent_side : bent_side);
      first = std::min(first, edge == 0 ? first : edge);
      last = std::max(last, edge);
    }
  }
  group.first_edge = first;
  group.end_edge = last + 1;
}

int EdgeTable::Find(const SnappedPoint& from, const SnappedPoint& to) {
  const auto first_row = [](int y) { return (y + kSubpixels / 2 - 1) >> kSubpixelBits; };
  const int top = std::max(first_row(from.y), drawable_.y);
  const int bottom = std::min(first_row(to.y), drawable_.bottom());
  if (top >= bottom) return 0;
  // Knuth's multiplicative hash, The Art of Computer Programming, section 6.4.
  constexpr std::uint64_t kGolden = 0x9e3779b97f4a7c15;
  const std::uint64_t hash = (std::rotl(std::bit_cast<std::uint64_t>(from) * kGolden, 32) +
                              std::bit_cast<std::uint64_t>(to)) *
                             kGolden;
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = hash >> std::countl_zero(std::uint64_t{mask});
  for (; slots_[slot] != 0; slot = (slot + 1) & mask) {
    const auto& ends = ends_[slots_[slot]];
    if (ends[0] == from && ends[1] == to) return slots_[slot];
  }
  const auto edge = static_cast<int>(ends_.size());
  ends_.push_back({from, to});
  tops_[edge] = top;
  bottoms_[edge] = bottom;
  return slots_[slot] = edge;
}

}  // namespace gnomon
