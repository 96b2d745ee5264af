// Which pixels a triangle may cover. Its depths are in footprint_depth.cc.
#include "conformance/judge/footprint.h"

#include "conformance/judge/outline.h"

namespace gnomon {
namespace {

constexpr double kAnywhere = 4.0 * kMaxImageSize;  // A reach that no pixel lies beyond.

// The line through two points. Swapping them negates every bit of it, so that the two triangles on
// an edge agree about each pixel.
Linear LineThrough(const Homogeneous& a, const Homogeneous& b) {
  return {a.y * b.w - a.w * b.y, a.w * b.x - a.x * b.w, a.x * b.y - a.y * b.x};
}

double LeastW(std::span<const Homogeneous> corners) {
  return std::ranges::min(corners, {}, &Homogeneous::w).w;
}

double ErrorInPixels(double error, double w) {
  return w * kAnywhere > error ? error / w : kAnywhere;
}

Interval Widened(int start, int size, double factor) {
  const double margin = (factor - 1) * size / 2;
  return {start - margin, start + size + margin};
}

// The first and last index whose centre lies in the interval, within `limits`.
Range<int> CentersIn(const Interval& interval, const Range<int>& limits) {
  const auto held = [&](double index) {
    return static_cast<int>(std::clamp<double>(index, limits.lo - 1, limits.hi + 1) + 2) - 2;
  };
  const double first = interval.lo - 0.5;
  const int below = held(first);
  return {std::max(limits.lo, below + static_cast<int>(below < first)),
          std::min(limits.hi, held(interval.hi - 0.5))};
}

}  // namespace

Footprint::Footprint(const Geometry& geometry, TriangleId id, const DrawRules& rules,
                     const Freedoms& freedoms, double guard_band)
    : rules_(&rules),
      freedoms_(&freedoms),
      band_xs_(Widened(rules.viewport.x, rules.viewport.width, guard_band)),
      band_ys_(Widened(rules.viewport.y, rules.viewport.height, guard_band)) {
  std::array<const JudgedVertex*, 3> vertices{};
  std::array<Homogeneous, 3> corners{};
  bool on_grid = true;
  for (std::size_t i = 0; i < 3; ++i) {
    vertices[i] = &geometry.vertices[geometry.triangles[id][i]];
    corners[i] = vertices[i]->at;
    corner_w_[i] = corners[i].w;
    error_xy_ = std::max<double>(error_xy_, vertices[i]->error_xy);
    error_z_ = std::max<double>(error_z_, vertices[i]->error_z);
    at_planes_ |= vertices[i]->at_planes;
    if (vertices[i]->at_planes && !rules.state.depth.clamp) cut_edges_ |= 7 ^ (1 << i);
    behind_eye_ |= corners[i].w < 0;
    on_grid &= vertices[i]->on_grid;
    const double depth = corners[i].z / corners[i].w;
    corner_depths_ = Hull(corner_depths_, corners[i].w > 0 ? Interval{depth, depth} : kAnyDepth);
  }
  if (LeastW(corners) > 0) corner_depth_error_ = error_z_ / LeastW(corners);
  const bool near_and_far = !rules.state.depth.clamp;
  const Outline outline(corners, {band_xs_, band_ys_, near_and_far, error_xy_, error_z_});
  clipped_ = outline.clipped();
  if (outline.corners().empty()) return;

  const double least_w = LeastW(outline.corners());
  if (least_w <= error_xy_) {
    through_eye_ = facing_unsure_ = true;
    box_ = BoxNearEye(outline.corners(), least_w);
    return;
  }
  if (!on_grid || (at_planes_ && near_and_far)) {
    snap_ = freedoms.snap;
    hairline_ = ErrorInPixels(error_xy_, least_w);
  }
  reach_ = snap_ + hairline_;
  for (std::size_t i = 0; i < 3; ++i) {
    edges_[i] = ModelEdge(*vertices[(i + 1) % 3], *vertices[(i + 2) % 3]);
    reach_ = std::max(reach_, edges_[i].reach);
  }
  for (const Homogeneous& corner : outline.corners()) {
    const double inverse_w = 1 / corner.w;
    outline_[outline_size_++] = {corner.x * inverse_w, corner.y * inverse_w, corner.z * inverse_w};
  }
  MeasureOutline();
  if (empty()) return;
  MeasureThinness();
  SetPlanes(corners);
  if (behind_eye_) MeasureDrift();
  steep_ = IsSteep();
  // With nothing left to rounding, no area means no fragments.
  if (reach_ == 0 && inverse_area_ == 0) box_ = {};
}

// Reads only the edge's own ends, so that both of its triangles get the same model.
Footprint::EdgeModel Footprint::ModelEdge(const JudgedVertex& from, const JudgedVertex& to) const {
  EdgeModel edge{.line = LineThrough(from.at, to.at), .from = from.at, .to = to.at};
  const bool near_and_far = !rules_->state.depth.clamp;
  if (from.on_grid && to.on_grid && !(near_and_far && (from.at_planes || to.at_planes))) {
    edge.band = freedoms_->top_left_ties ? -1 : 0;
    return edge;
  }
  if (from.at.w <= 0 && to.at.w <= 0) return edge;

  const double error = std::max(from.error_xy, to.error_xy);
  double least_w = std::min(from.at.w, to.at.w);
  if (clipped_) {
    const Outline part(std::array{from.at, to.at}, {band_xs_, band_ys_, near_and_far, error,
                                                    std::max(from.error_z, to.error_z)});
    least_w = part.corners().empty() ? std::max(from.at.w, to.at.w) : LeastW(part.corners());
  }
  edge.hairline = ErrorInPixels(error, least_w);
  edge.reach = freedoms_->snap + edge.hairline;
  // The second term is our own rounding, which matters only where the ends all but coincide.
  const auto size = [](const Homogeneous& p) {
    return std::abs(p.x) + std::abs(p.y) + kMaxImageSize * std::abs(p.w);
  };
  edge.band = edge.reach * edge.line.Slope() + 0x1p-52 * (size(from.at) * size(to.at));
  return edge;
}

Rect Footprint::BoxAround(const Interval& xs, const Interval& ys, double reach) const {
  const Rect& limits = rules_->drawable;
  const auto columns = CentersIn({xs.lo - reach, xs.hi + reach}, {limits.x, limits.right() - 1});
  const auto rows = CentersIn({ys.lo - reach, ys.hi + reach}, {limits.y, limits.bottom() - 1});
  return {columns.lo, rows.lo, columns.hi + 1 - columns.lo, rows.hi + 1 - rows.lo};
}

// Rounding can move the triangle to the other side of the eye, so its edges and planes say nothing.
// What it draws still comes from a point of the outline, and error_z_ includes the error of w.
Rect Footprint::BoxNearEye(std::span<const Homogeneous> outline, double least_w) const {
  if (least_w <= 2 * error_z_) return rules_->drawable;
  Interval xs{kInfinity, -kInfinity};
  Interval ys = xs;
  for (const Homogeneous& corner : outline) {
    xs = Hull(xs, {corner.x / corner.w, corner.x / corner.w});
    ys = Hull(ys, {corner.y / corner.w, corner.y / corner.w});
  }
  return BoxAround(xs, ys, freedoms_->snap + ErrorInPixels(error_xy_, least_w - error_z_));
}

void Footprint::MeasureOutline() {
  Interval xs{kInfinity, -kInfinity};
  Interval ys = xs;
  double twice_area = 0;
  const Pixel& origin = outline_[0];
  for (std::size_t i = 0; i < outline_size_; ++i) {
    const Pixel& a = outline_[i];
    const Pixel& b = outline_[i + 1 == outline_size_ ? 0 : i + 1];
    xs = Hull(xs, {a.x, a.x});
    ys = Hull(ys, {a.y, a.y});
    twice_area += (a.x - origin.x) * (b.y - origin.y) - (a.y - origin.y) * (b.x - origin.x);
  }
  box_ = BoxAround(xs, ys, reach_);

  cut_at_sides_ = clipped_ && (xs.lo < band_xs_.lo || xs.hi > band_xs_.hi || ys.lo < band_ys_.lo ||
                               ys.hi > band_ys_.hi);

  extent_ = {xs.hi - xs.lo, ys.hi - ys.lo};
  const double extent = xs.hi - xs.lo + ys.hi - ys.lo;
  facing_unsure_ = std::abs(twice_area) <= AreaDoubt(extent);
}

// A clipper may cut any piece from the outline, and a thin piece's plane is ill conditioned.
void Footprint::MeasureThinness() {
  double depth_thinness = 0;
  double deepest = 1;
  for (std::size_t i = 0; i < outline_size_; ++i) {
    const Pixel& a = outline_[i];
    deepest = std::max(deepest, std::abs(a.z));
    for (std::size_t j = i + 1; j < outline_size_; ++j) {
      for (std::size_t k = j + 1; k < outline_size_; ++k) {
        const Pixel& b = outline_[j];
        const Pixel& c = outline_[k];
        const auto extent = [&](double Pixel::* axis) {
          return std::max({a.*axis, b.*axis, c.*axis}) - std::min({a.*axis, b.*axis, c.*axis});
        };
        const double twice_area = std::abs((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
        const double sides = extent(&Pixel::x) + extent(&Pixel::y);
        const double least_area = twice_area - AreaDoubt(sides);
        slope_leverage_ =
            std::max(slope_leverage_, least_area > 0 ? 2 * sides / least_area : kInfinity);
        if (twice_area == 0) continue;
        const double thinness = extent(&Pixel::x) * extent(&Pixel::y) / twice_area;
        thinness_ = std::max(thinness_, thinness);
        depth_thinness = std::max(depth_thinness, thinness * extent(&Pixel::z));
      }
    }
  }
  depth_setup_ = 4 * kRoundoff * (deepest + depth_thinness);
}

void Footprint::SetPlanes(const std::array<Homogeneous, 3>& corners) {
  const Linear& opposite = edges_[0].line;
  const double determinant = opposite.per_x * corners[0].x + opposite.per_y * corners[0].y +
                             opposite.constant * corners[0].w;
  sign_ = determinant < 0 ? -1 : 1;
  for (EdgeModel& edge : edges_) {
    edge.line = {sign_ * edge.line.per_x, sign_ * edge.line.per_y, sign_ * edge.line.constant};
  }
  // Below our own rounding, the determinant says only that the triangle is flat.
  const double noise = std::abs(opposite.per_x * corners[0].x) +
                       std::abs(opposite.per_y * corners[0].y) +
                       std::abs(corners[1].x * corners[2].y * corners[0].w);
  if (std::abs(determinant) <= 0x1p-44 * noise) return;
  inverse_area_ = 1 / std::abs(determinant);
  depth_ = PlaneOf({corners[0].z, corners[1].z, corners[2].z});
  inverse_w_ = PlaneOf({1, 1, 1});
}

Linear Footprint::PlaneOf(const std::array<double, 3>& values) const {
  Linear plane;
  for (std::size_t i = 0; i < 3; ++i) {
    const double weight = values[i] * inverse_area_;
    plane.per_x += weight * edges_[i].line.per_x;
    plane.per_y += weight * edges_[i].line.per_y;
    plane.constant += weight * edges_[i].line.constant;
  }
  return plane;
}

Range<int> Footprint::ColumnsOf(int y, const Rect& box) const {
  const Range<int> limits{box.x, box.right() - 1};
  if (through_eye_ || box.width <= 4) return limits;
  Interval xs{-kInfinity, kInfinity};
  for (const EdgeModel& edge : edges_) {
    // A touched pixel is within the reach of the triangle; the rest is room for rounding.
    const double excess =
        edge.line.At(0, y + 0.5) + std::max((reach_ + 0x1p-10) * edge.line.Slope(), 2 * edge.band);
    if (edge.line.per_x > 0) xs.lo = std::max(xs.lo, -excess / edge.line.per_x);
    if (edge.line.per_x < 0) xs.hi = std::min(xs.hi, -excess / edge.line.per_x);
  }
  return CentersIn(xs, limits);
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
  for (int y = box.y; y < box.bottom(); ++y) {
    const double at_left = line.At(0, y + 0.5);
    Range<int> columns{box.x, box.right() - 1};
    if (line.per_x != 0) {
      const double crossing = -at_left / line.per_x;
      const double half_width = band / std::abs(line.per_x) + 0x1p-10;  // With room for rounding.
      columns = CentersIn({crossing - half_width, crossing + half_width}, columns);
    } else if (std::abs(at_left) > band) {
      continue;
    }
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
  const Pixel& a = outline_[i];
  const Pixel& b = outline_[j];
  const double extent = std::abs(b.x - a.x) + std::abs(b.y - a.y);
  for (std::size_t k = 0; k < outline_size_; ++k) {
    const Pixel& c = outline_[k];
    const double twice_area = std::abs((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
    if (k != i && k != j && twice_area <= AreaDoubt(extent)) return true;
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
  for (std::size_t i = 0; clipped_ && i < outline_size_; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Homogeneous a{outline_[i].x, outline_[i].y, 0, 1};
      const Homogeneous b{outline_[j].x, outline_[j].y, 0, 1};
      const bool thin = BordersThinPiece(i, j);
      AddPixelsNear({.line = LineThrough(a, b), .from = a, .to = b}, thin ? 4 * reach_ : hairline_,
                    thin ? Flaw::kSliver : Flaw::kCrack, box, margin);
    }
  }
}

}  // namespace gnomon
