// Ear clipping; Meisters 1975, "Polygons Have Ears". Only a corner that is not convex can spoil an
// ear, and clipping one changes only whether its two neighbours are ears.
#include "reference/mesh/triangulate.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <queue>
#include <utility>

#include "reference/math/predicates.h"

namespace gnomon {
namespace {

// 1 for a left turn, -1 for a right turn, 0 for none.
int Turn(const Vec2& a, const Vec2& b, const Vec2& c) {
  return SideOf({a.x, a.y, 0}, {b.x, b.y, 0}, {c.x, c.y, 0}, {0, 0, 1, 0});
}

// The polygon seen along the axis nearest its normal, counter-clockwise. Dropping a coordinate
// rounds nothing, so corners that are in line stay in line.
std::vector<Vec2> Project(std::span<const Vec3> positions, std::span<const std::uint32_t> polygon) {
  Vec3d sum;
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    sum = sum + AreaNormal(positions[polygon[0]], positions[polygon[i - 1]], positions[polygon[i]]);
  }
  const std::array normal{sum.x, sum.y, sum.z};
  const auto axis =
      std::ranges::max_element(normal, {}, [](double n) { return std::abs(n); }) - normal.begin();
  std::vector<Vec2> points;
  points.reserve(polygon.size());
  for (const std::uint32_t vertex : polygon) {
    const std::array p{positions[vertex].x, positions[vertex].y, positions[vertex].z};
    points.push_back(
        {p[(axis + 1) % 3], normal[axis] < 0 ? -p[(axis + 2) % 3] : p[(axis + 2) % 3]});
  }
  return points;
}

bool IsStrictlyConvex(const std::vector<Vec2>& points) {
  const std::size_t n = points.size();
  for (std::size_t i = 0; i < n; ++i) {
    if (Turn(points[i], points[(i + 1) % n], points[(i + 2) % n]) <= 0) return false;
  }
  return true;
}

// Empty by default.
struct Bounds {
  static constexpr float kHuge = std::numeric_limits<float>::infinity();
  Vec2 low{kHuge, kHuge};
  Vec2 high{-kHuge, -kHuge};
};

Bounds Join(const Bounds& a, const Bounds& b) {
  return {{std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y)},
          {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y)}};
}

using Ear = std::array<Vec2, 3>;

// Exact, by separating axes. An ear's edges count as part of it.
bool Touches(const Ear& ear, const Bounds& box) {
  const auto [left, right] = std::minmax({ear[0].x, ear[1].x, ear[2].x});
  const auto [bottom, top] = std::minmax({ear[0].y, ear[1].y, ear[2].y});
  if (box.low.x > right || box.high.x < left || box.low.y > top || box.high.y < bottom)
    return false;
  for (int i = 0; i < 3; ++i) {
    const Vec2& from = ear[i];
    const Vec2& to = ear[(i + 1) % 3];
    const Vec2 innermost{to.y < from.y ? box.high.x : box.low.x,
                         to.x > from.x ? box.high.y : box.low.y};
    if (Turn(from, to, innermost) < 0) return false;
  }
  return true;
}

// The corners that are not convex, in a binary tree of bounds over runs of the outline. Rounding
// dents a finely divided circle all over, so even that would be quadratic with a plain list.
class Obstacles {
 public:
  explicit Obstacles(std::size_t corners) : leaves_(std::bit_ceil(corners)), tree_(2 * leaves_) {}

  void Set(std::size_t corner, const Bounds& bounds) {
    tree_[leaves_ + corner] = bounds;
    for (std::size_t node = (leaves_ + corner) / 2; node > 0; node /= 2) {
      tree_[node] = Join(tree_[2 * node], tree_[2 * node + 1]);
    }
  }

  // One at a corner of the ear is no obstacle: an outline reaches a hole by such a double edge.
  bool Spoil(const Ear& ear, std::size_t node = 1) const {
    const Bounds& box = tree_[node];
    if (!Touches(ear, box)) return false;
    if (box.low == box.high) return std::ranges::find(ear, box.low) == ear.end();
    return Spoil(ear, 2 * node) || Spoil(ear, 2 * node + 1);
  }

 private:
  std::size_t leaves_;
  std::vector<Bounds> tree_;
};

// What is left of a polygon as its corners are clipped.
class Outline {
 public:
  explicit Outline(std::vector<Vec2> points)
      : points_(std::move(points)), corners_(points_.size()), obstacles_(points_.size()) {
    const auto n = static_cast<std::uint32_t>(points_.size());
    for (std::uint32_t i = 0; i < n; ++i) {
      corners_[i] = {.previous = (i + n - 1) % n, .next = (i + 1) % n};
      Reconsider(i);
    }
  }

  // Clips an ear and returns its corners. An outline that crosses itself may have none, and then
  // loses any corner.
  Triangle Clip() {
    const std::uint32_t tip = NextEar();
    const std::uint32_t previous = corners_[tip].previous;
    const std::uint32_t next = corners_[tip].next;
    corners_[previous].next = next;
    corners_[next].previous = previous;
    obstacles_.Set(tip, {});
    Reconsider(previous);
    Reconsider(next);
    survivor_ = next;
    return {previous, tip, next};
  }

 private:
  struct Corner {
    std::uint32_t previous = 0;
    std::uint32_t next = 0;
    int times_queued = 0;
  };

  Ear EarAt(std::uint32_t tip) const {
    return {points_[corners_[tip].previous], points_[tip], points_[corners_[tip].next]};
  }

  void Reconsider(std::uint32_t corner) {
    const auto [a, b, c] = EarAt(corner);
    obstacles_.Set(corner, Turn(a, b, c) > 0 ? Bounds{} : Bounds{b, b});
    ++corners_[corner].times_queued;
    candidates_.push(corner);
  }

  // A corner is tried at its last place in the queue, so clipping goes round the outline and the
  // triangles stay small.
  std::uint32_t NextEar() {
    while (!candidates_.empty()) {
      const std::uint32_t tip = candidates_.front();
      candidates_.pop();
      if (--corners_[tip].times_queued > 0) continue;
      const Ear ear = EarAt(tip);
      if (ear[1] == ear[2] || (Turn(ear[0], ear[1], ear[2]) > 0 && !obstacles_.Spoil(ear))) {
        return tip;
      }
    }
    return survivor_;
  }

  std::vector<Vec2> points_;
  std::vector<Corner> corners_;
  Obstacles obstacles_;
  std::queue<std::uint32_t> candidates_;
  std::uint32_t survivor_ = 0;
};

}  // namespace

void Triangulate(std::span<const Vec3> positions, std::span<const std::uint32_t> polygon,
                 std::vector<Triangle>& triangles) {
  if (polygon.size() > 3) {
    if (std::vector<Vec2> points = Project(positions, polygon); !IsStrictlyConvex(points)) {
      Outline outline(std::move(points));
      for (std::size_t i = 2; i < polygon.size(); ++i) {
        const auto [a, b, c] = outline.Clip();
        triangles.push_back({polygon[a], polygon[b], polygon[c]});
      }
      return;
    }
  }
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    triangles.push_back({polygon[0], polygon[i - 1], polygon[i]});
  }
}

}  // namespace gnomon
