// Which pixels a triangle may cover. Its depths are in footprint_depth.cc.
#include "conformance/judge/footprint.h"

#include <cassert>
#include <utility>

#include "conformance/judge/triangle_stages.h"

namespace gnomon {
namespace {

// Up to this width, it is quicker to test each pixel of a box than to search its rows.
constexpr int kNarrowBox = 4;

Interval Widened(double start, int size, double factor) {
  const double margin = (factor - 1) * size / 2;
  return {start - margin, start + size + margin};
}

// The first and last index whose centre lies in the interval, within `limits`.
inline Range<int> CentersIn(const Interval& interval, const Range<int>& limits) {
  const auto held = [&](double index) {
    return static_cast<int>(std::clamp<double>(index, limits.lo - 1, limits.hi + 1) + 2) - 2;
  };
  const double first = interval.lo - 0.5;
  const int below = held(first);
  return {std::max(limits.lo, below + static_cast<int>(below < first)),
          std::min(limits.hi, held(interval.hi - 0.5))};
}

// The box's columns whose index lies in the interval.
[[gnu::always_inline]] inline Range<int> ColumnsIn(const Interval& interval, const Rect& box) {
  const auto held = [&](double x) { return Clamped(x, box.x - 1, box.right()); };
  return {std::max(box.x, CeilToInt(held(interval.lo))),
          std::min(box.right() - 1, FloorToInt(held(interval.hi)))};
}

}  // namespace

Footprint::Footprint(const Geometry& geometry, TriangleId id, const DrawRules& rules,
                     const SampleOffset& offset, double guard_band)
    : rules_(&rules),
      freedoms_(&rules.freedoms),
      offset_(offset),
      corners_(CornersOf(geometry, id, offset)) {
  const Freedoms& freedoms = rules.freedoms;
  const ViewVolume view{Widened(rules.viewport.x - offset.x, rules.viewport.width, guard_band),
                        Widened(rules.viewport.y - offset.y, rules.viewport.height, guard_band),
                        !rules.state.depth.clamp, corners_.error_xy, corners_.error_z};
  const Outline outline(corners_.at, view);
  clipped_ = outline.clipped();
  if (outline.corners().empty()) return;

  const double least_w = LeastW(outline.corners());
  if (least_w <= corners_.error_xy) {
    through_eye_ = facing_unsure_ = true;
    box_ = BoxNearEye(outline.corners(), least_w);
    return;
  }
  if (!corners_.on_grid || (at_planes() && view.near_and_far)) {
    const double hairline = ErrorInPixels(corners_.error_xy, least_w);
    movement_ = {freedoms.snap, hairline, freedoms.snap + hairline};
  }
  const auto vertex = [&](std::size_t i) {
    JudgedVertex moved = geometry.vertices[geometry.triangles[id][i]];
    moved.at = corners_.at[i];
    return moved;
  };
  const std::array vertices{vertex(0), vertex(1), vertex(2)};
  for (std::size_t i = 0; i < 3; ++i) {
    ModelEdge(vertices[(i + 1) % 3], vertices[(i + 2) % 3], view, clipped_, freedoms, edges_[i]);
    movement_.reach = std::max(movement_.reach, edges_[i].reach);
  }

  PutOnScreen(outline, outline_);
  const Interval& xs = outline_.xs;
  const Interval& ys = outline_.ys;
  box_ = BoxAround(xs, ys, movement_.reach);
  cut_at_sides_ = clipped_ && (xs.lo < view.xs.lo || xs.hi > view.xs.hi || ys.lo < view.ys.lo ||
                               ys.hi > view.ys.hi);
  facing_unsure_ =
      std::abs(outline_.twice_area) <= movement_.AreaDoubt(xs.hi - xs.lo + ys.hi - ys.lo);
  if (empty()) return;

  conditioning_ = ConditioningOf(outline_, movement_);
  planes_ = PlanesOf(corners_, movement_, edges_);
  steep_ = IsSteep();
  if (box_.width > kNarrowBox) SetUpSearch();
  // With nothing left to rounding, no area means no fragments.
  if (movement_.reach == 0 && planes_.inverse_area == 0) box_ = {};
}

std::uint8_t Footprint::cut_edges() const {
  std::uint8_t edges = 0;
  for (int i = 0; i < 3 && !rules_->state.depth.clamp; ++i) {
    if (((corners_.at_planes >> i) & 1) != 0) edges |= 7 ^ (1 << i);
  }
  return edges;
}

Rect Footprint::BoxAround(const Interval& xs, const Interval& ys, double reach) const {
  const Rect& limits = rules_->drawable;
  const auto columns = CentersIn({xs.lo - reach, xs.hi + reach}, {limits.x, limits.right() - 1});
  const auto rows = CentersIn({ys.lo - reach, ys.hi + reach}, {limits.y, limits.bottom() - 1});
  return {columns.lo, rows.lo, columns.hi + 1 - columns.lo, rows.hi + 1 - rows.lo};
}

// Rounding can move the triangle to the other side of the eye, so its edges and planes say nothing.
// What it draws still comes from a point of the outline, and error_z includes the error of w.
Rect Footprint::BoxNearEye(std::span<const Homogeneous> outline, double least_w) const {
  if (least_w <= 2 * corners_.error_z) return rules_->drawable;
  Interval xs{kInfinity, -kInfinity};
  Interval ys = xs;
  for (const Homogeneous& corner : outline) {
    xs = Hull(xs, {corner.x / corner.w, corner.x / corner.w});
    ys = Hull(ys, {corner.y / corner.w, corner.y / corner.w});
  }
  return BoxAround(xs, ys,
                   freedoms_->snap + ErrorInPixels(corners_.error_xy, least_w - corners_.error_z));
}

Footprint::Fence Footprint::FenceAt(const Linear& line, double value) {
  const double per_value = 1 / line.per_x;
  return {(value - line.At(0, 0.5)) * per_value - 0.5, -line.per_y * per_value};
}

void Footprint::SetUpSearch() {
  for (std::size_t i = 0; i < 3; ++i) {
    const Linear& line = edges_[i].line;
    // A touched pixel is within the reach of the triangle; the rest is room for rounding.
    const double room =
        std::max((movement_.reach + kSearchRoom) * line.Slope(), 2 * edges_[i].band);
    left_[i] = line.per_x > 0 ? FenceAt(line, -room) : Fence{-kInfinity};
    right_[i] = line.per_x < 0 ? FenceAt(line, -room) : Fence{kInfinity};
  }
}

std::size_t Footprint::Search(const Rect& box, std::span<PixelRun> runs) const {
  if (box.empty()) return 0;
  assert(std::cmp_less_equal(box.height, runs.size()));
  if (through_eye_ || box.width <= kNarrowBox) {
    for (int i = 0; i < box.height; ++i) runs[i] = {box.y + i, {box.x, box.right() - 1}};
    return box.height;
  }
  std::size_t count = 0;
  for (int y = box.y; y < box.bottom(); ++y) {
    const Range<int> columns =
        ColumnsIn({std::max({left_[0].At(y), left_[1].At(y), left_[2].At(y)}),
                   std::min({right_[0].At(y), right_[1].At(y), right_[2].At(y)})},
                  box);
    runs[count] = {y, columns};
    count += columns.lo <= columns.hi ? 1 : 0;
  }
  return count;
}

// False if both ends lie beyond one side of the square around the pixel.
bool Footprint::EndsLeaveNear(const EdgeModel& edge, double x, double y, double reach) {
  const Homogeneous& a = edge.from;
  const Homogeneous& b = edge.to;
  return (a.x >= (x - reach) * a.w || b.x >= (x - reach) * b.w) &&
         (a.x <= (x + reach) * a.w || b.x <= (x + reach) * b.w) &&
         (a.y >= (y - reach) * a.w || b.y >= (y - reach) * b.w) &&
         (a.y <= (y + reach) * a.w || b.y <= (y + reach) * b.w);
}

void Footprint::AddPixelsNear(const EdgeModel& edge, double reach, Flaw flaw, const Rect& box,
                              std::vector<MarginalPixel>& margin) const {
  const Linear& line = edge.line;
  const double band = reach * line.Slope();
  Range<int> rows{box.y, box.bottom() - 1};
  if (edge.from.w > 0 && edge.to.w > 0) {
    const double from = edge.from.y / edge.from.w;
    const double to = edge.to.y / edge.to.w;
    const double room = reach + kSearchRoom;
    rows = CentersIn({std::min(from, to) - room, std::max(from, to) + room}, rows);
  }
  const bool level = line.per_x == 0;
  const Fence left = level ? Fence{-kInfinity} : FenceAt(line, -std::copysign(band, line.per_x));
  const Fence right = level ? Fence{kInfinity} : FenceAt(line, std::copysign(band, line.per_x));
  for (int y = rows.lo; y <= rows.hi; ++y) {
    const Range<int> columns =
        ColumnsIn({left.At(y) - kSearchRoom, right.At(y) + kSearchRoom}, box);
    if (level && std::abs(line.At(0, y + 0.5)) > band) continue;
    for (int x = columns.lo; x <= columns.hi; ++x) {
      const Touch touch = TouchAt(x + 0.5, y + 0.5);
      if ((touch.covers || touch.near_edges != 0) && std::abs(line.At(x + 0.5, y + 0.5)) <= band &&
          EndsLeaveNear(edge, x + 0.5, y + 0.5, reach)) {
        margin.push_back({x, y, flaw});
      }
    }
  }
}

// Whether a piece with two corners of the outline, cut off by a clipper, can turn over when
// snapped.
bool Footprint::BordersThinPiece(std::size_t i, std::size_t j) const {
  const ScreenOutline::Point& a = outline_.points[i];
  const ScreenOutline::Point& b = outline_.points[j];
  const double extent = std::abs(b.x - a.x) + std::abs(b.y - a.y);
  for (std::size_t k = 0; k < outline_.points.size(); ++k) {
    const double twice_area = std::abs(TwiceArea(a, b, outline_.points[k]));
    if (k != i && k != j && twice_area <= movement_.AreaDoubt(extent)) return true;
  }
  return false;
}

void Footprint::AddMargin(const Rect& area, std::vector<MarginalPixel>& margin) const {
  const Rect box = Intersect(box_, area);
  if (box.empty()) return;
  if (through_eye_ || (facing_unsure_ && rules_->WritesStencil())) {
    ForEachTouch(box,
                 [&](int x, int y, Touch /*touch*/) { margin.push_back({x, y, Flaw::kSliver}); });
    return;
  }
  for (const EdgeModel& edge : edges_) {
    if (edge.hairline >= 0) AddPixelsNear(edge, edge.hairline, Flaw::kCrack, box, margin);
  }
  for (std::size_t i = 0; clipped_ && i < outline_.points.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Homogeneous a{outline_.points[i].x, outline_.points[i].y, 0, 1};
      const Homogeneous b{outline_.points[j].x, outline_.points[j].y, 0, 1};
      // AreaDoubt over its base makes a thin piece about 4 reach high.
      const bool thin = BordersThinPiece(i, j);
      AddPixelsNear({.line = LineThrough(a, b), .from = a, .to = b},
                    thin ? 4 * movement_.reach : movement_.hairline,
                    thin ? Flaw::kSliver : Flaw::kCrack, box, margin);
    }
  }
}

}  // namespace gnomon
