#include "reference/render/no_stencil/depth_sort.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

constexpr std::size_t kMaxLayers = 256;
constexpr std::size_t kMaxCuts = 4096;

struct Region {
  std::vector<Rect> rows{};  // Each one pixel high.
  ScreenPolygon outline{};
  std::vector<std::uint32_t> triangles{};
  std::vector<Overlap> overlaps{};
};

// The pixels on one side of the line; the two sides leave none out and share none.
std::vector<Rect> RowsOnSide(const std::vector<Rect>& rows, const Vec3d& line, bool inside) {
  std::vector<Rect> kept;
  for (const Rect& row : rows) {
    const auto on_side = [&](int x) {
      return (Dot(line, {x + 0.5, row.y + 0.5, 1}) > 0) == inside;
    };
    const bool starts_on_side = on_side(row.x);
    int same = row.x;
    int changed = row.right();
    while (changed - same > 1) {
      const int middle = std::midpoint(same, changed);
      (on_side(middle) == starts_on_side ? same : changed) = middle;
    }
    const Rect part = starts_on_side ? Rect{row.x, row.y, changed - row.x, 1}
                                     : Rect{changed, row.y, row.right() - changed, 1};
    if (!part.empty()) kept.push_back(part);
  }
  return kept;
}

Region SideOf(const Region& region, std::span<const ScreenTriangle> triangles, const Vec3d& line,
              bool inside) {
  const Vec3d facing = inside ? line : -line;
  Region side{RowsOnSide(region.rows, line, inside), Clipped(region.outline, facing)};
  // Snapping may move a triangle in from outside.
  const double margin = Length({line.x, line.y, 0}) / 4;
  for (const std::uint32_t triangle : region.triangles) {
    const auto reaches = [&](const Vec3d& point) { return Dot(facing, point) > -margin; };
    const ScreenPolygon& polygon = triangles[triangle].polygon;
    if (polygon.empty() || std::ranges::any_of(polygon, reaches))
      side.triangles.push_back(triangle);
  }
  for (const Overlap& overlap : region.overlaps) {
    ScreenPolygon where = Clipped(overlap.where, facing);
    if (!HasArea(where)) continue;
    side.overlaps.push_back({overlap.back, overlap.front, std::move(where), overlap.crossing});
  }
  return side;
}

// The middle one of the crossings that are left, so that the two sides share the others.
std::optional<Vec3d> CrossingIn(const std::vector<Overlap>& overlaps) {
  std::vector<Vec3d> lines;
  for (std::size_t i = 1; i < overlaps.size(); ++i) {
    const Overlap& a = overlaps[i - 1];
    const Overlap& b = overlaps[i];
    if (a.crossing && a.back == b.front && a.front == b.back) lines.push_back(*a.crossing);
  }
  if (lines.empty()) return std::nullopt;
  return lines[lines.size() / 2];
}

// The edge of a ring's overlaps that leaves most of them outside. None if they all fill the
// region, which only rounding can cause.
std::optional<Vec3d> LineThrough(const std::vector<const Overlap*>& ring,
                                 const ScreenPolygon& outline) {
  std::optional<Vec3d> best;
  std::ptrdiff_t most = -1;
  for (const Overlap* overlap : ring) {
    for (const Vec3d& edge : EdgesOf(overlap->where)) {
      if (!HasArea(Clipped(outline, -edge))) continue;
      const std::ptrdiff_t outside = std::ranges::count_if(
          ring, [&](const Overlap* other) { return !HasArea(Clipped(other->where, edge)); });
      if (outside <= most) continue;
      most = outside;
      best = edge;
    }
  }
  return best;
}

// Peels off the triangles that have nothing behind them, layer after layer.
class Peeler {
 public:
  explicit Peeler(const Region& region)
      : region_(region),
        over_(region.triangles.size()),
        under_(region.triangles.size()),
        waiting_(region.triangles.size()),
        left_(region.triangles.size()) {
    for (const Overlap& overlap : region.overlaps) {
      over_[Place(overlap.back)].push_back(&overlap);
      under_[Place(overlap.front)].push_back(&overlap);
      ++waiting_[Place(overlap.front)];
    }
    for (std::size_t i = 0; i < left_; ++i) {
      if (waiting_[i] == 0) ready_.push_back(region.triangles[i]);
    }
  }

  // False if it stops at a ring.
  bool Peel() {
    while (!ready_.empty()) {
      if (layers_.size() == kMaxLayers) {
        throw InputError(
            fmt::format("objects: transparent surfaces make more than {} layers", kMaxLayers));
      }
      std::ranges::sort(ready_);
      left_ -= ready_.size();
      for (const std::uint32_t back : layers_.emplace_back(std::exchange(ready_, {}))) {
        for (const Overlap* overlap : over_[Place(back)]) {
          if (--waiting_[Place(overlap->front)] == 0) ready_.push_back(overlap->front);
        }
      }
    }
    return left_ == 0;
  }

  std::vector<const Overlap*> Ring() const {
    const auto waits = [&](std::uint32_t triangle) { return waiting_[Place(triangle)] > 0; };
    std::vector<const Overlap*> path;
    std::vector<bool> seen(waiting_.size());
    std::uint32_t at = *std::ranges::find_if(region_.triangles, waits);
    for (; !seen[Place(at)]; at = path.back()->back) {
      seen[Place(at)] = true;
      path.push_back(*std::ranges::find_if(under_[Place(at)], waits, &Overlap::back));
    }
    return {std::ranges::find(path, at, &Overlap::front), path.end()};
  }

  void Break(const std::vector<const Overlap*>& ring) {
    waiting_[Place(ring[0]->front)] = 0;
    ready_.push_back(ring[0]->front);
  }

  std::vector<std::vector<std::uint32_t>> TakeLayers() { return std::move(layers_); }

 private:
  std::size_t Place(std::uint32_t triangle) const {
    return std::ranges::lower_bound(region_.triangles, triangle) - region_.triangles.begin();
  }

  const Region& region_;
  std::vector<std::vector<const Overlap*>> over_;
  std::vector<std::vector<const Overlap*>> under_;
  std::vector<int> waiting_;  // How many triangles behind each are not yet peeled.
  std::size_t left_;
  std::vector<std::uint32_t> ready_;
  std::vector<std::vector<std::uint32_t>> layers_;
};

// Sorts the region, or else gives the line along which to cut it.
std::optional<Vec3d> Sort(const Region& region, bool may_cut, std::vector<SortedRegion>& sorted) {
  if (may_cut) {
    if (const std::optional<Vec3d> line = CrossingIn(region.overlaps)) return line;
  }
  Peeler peeler(region);
  while (!peeler.Peel()) {
    const std::vector<const Overlap*> ring = peeler.Ring();
    if (const auto line = may_cut ? LineThrough(ring, region.outline) : std::nullopt) return line;
    peeler.Break(ring);
  }
  SortedRegion& result = sorted.emplace_back(SortedRegion{.layers = peeler.TakeLayers()});
  for (const Rect& row : region.rows) {
    Rect* last = result.pixels.empty() ? nullptr : &result.pixels.back();
    if (last != nullptr && row == Rect{last->x, last->bottom(), last->width, 1}) {
      ++last->height;
    } else {
      result.pixels.push_back(row);
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<SortedRegion> SortByDepth(std::span<const ScreenTriangle> triangles, int width,
                                      int height, bool may_cut) {
  const double right = width;
  const double bottom = height;
  std::vector<Region> unsorted(1);
  for (int y = 0; y < height; ++y) unsorted[0].rows.push_back({0, y, width, 1});
  unsorted[0].outline = {{0, 0, 1}, {right, 0, 1}, {right, bottom, 1}, {0, bottom, 1}};
  unsorted[0].triangles.resize(triangles.size());
  std::iota(unsorted[0].triangles.begin(), unsorted[0].triangles.end(), 0U);
  unsorted[0].overlaps = FindOverlaps(triangles);

  std::vector<SortedRegion> sorted;
  for (std::size_t cuts = 0; !unsorted.empty();) {
    const Region region = std::move(unsorted.back());
    unsorted.pop_back();
    const std::optional<Vec3d> line = Sort(region, may_cut, sorted);
    if (!line) continue;
    if (++cuts > kMaxCuts) {
      throw InputError(
          fmt::format("objects: transparent surfaces cross in more than {} places", kMaxCuts));
    }
    for (const bool inside : {false, true}) {
      Region side = SideOf(region, triangles, *line, inside);
      if (!side.rows.empty()) unsorted.push_back(std::move(side));
    }
  }
  return sorted;
}

}  // namespace gnomon
