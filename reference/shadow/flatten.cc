#include "reference/shadow/flatten.h"

#include <algorithm>
#include <array>
#include <utility>

namespace gnomon {
namespace {

// A point's shadow, which is at xyz / w, and the point's height on the light's side of the plane.
// All are linear along a triangle, so it can be clipped before anything is divided.
struct Projected {
  Vec3d xyz{};
  double w = 0;
  double height = 0;
};

using Polygon = std::vector<Projected>;

// Keeps the points whose product with this is not negative.
using HalfSpace = Projected;

double Clearance(const HalfSpace& side, const Projected& point) {
  return Dot(side.xyz, point.xyz) + side.w * point.w + side.height * point.height;
}

// Two opposite sides of the box also ask for w >= 0, which drops what is behind the light.
std::array<HalfSpace, 7> BoundsOf(const ShadowScreen& screen) {
  const Vec3d& low = screen.box_min;
  const Vec3d& high = screen.box_max;
  return {{{.height = 1},
           {{1, 0, 0}, -low.x},
           {{-1, 0, 0}, high.x},
           {{0, 1, 0}, -low.y},
           {{0, -1, 0}, high.y},
           {{0, 0, 1}, -low.z},
           {{0, 0, -1}, high.z}}};
}

// Always measured from the inner end, so both triangles of an edge get the same bits.
Projected Crossing(const HalfSpace& side, const Projected& in, const Projected& out) {
  const double t = Clearance(side, in) / (Clearance(side, in) - Clearance(side, out));
  return {in.xyz + t * (out.xyz - in.xyz), in.w + t * (out.w - in.w),
          in.height + t * (out.height - in.height)};
}

void Clip(const HalfSpace& side, Polygon& polygon) {
  const auto inside = [&](const Projected& point) { return Clearance(side, point) >= 0; };
  if (std::ranges::all_of(polygon, inside)) return;
  Polygon kept;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Projected& from = polygon[i];
    const Projected& to = polygon[(i + 1) % polygon.size()];
    if (inside(from)) kept.push_back(from);
    if (inside(from) == inside(to)) continue;
    kept.push_back(inside(from) ? Crossing(side, from, to) : Crossing(side, to, from));
  }
  polygon = std::move(kept);
}

void AddFan(const Polygon& polygon, const ShadowScreen& screen, std::vector<Vec3>& corners) {
  // Only the light itself is left with w = 0. A triangle that holds it is seen edge on.
  if (std::ranges::any_of(polygon, [](const Projected& each) { return each.w <= 0; })) return;
  const auto corner = [&](std::size_t i) {
    // Next to the light, rounding may carry the quotient out of the box.
    return Narrow(Max(screen.box_min, Min(polygon[i].xyz / polygon[i].w, screen.box_max)));
  };
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    corners.insert(corners.end(), {corner(0), corner(i - 1), corner(i)});
  }
}

}  // namespace

std::vector<Vec3> FlattenCaster(const ShadowCaster& caster, const Matrix& caster_to_screen,
                                const Vec4d& light, const ShadowScreen& screen) {
  const double light_height = Dot(screen.plane, light);
  // Its rays only graze the plane.
  if (light_height == 0) return {};

  std::vector<Projected> vertices;
  vertices.reserve(caster.positions.size());
  for (const Vec3& position : caster.positions) {
    const Vec3d point = TransformPoint(caster_to_screen, Widen(position));
    const double height = Dot(screen.plane, AsPoint(point));
    const double share = height / light_height;
    vertices.push_back(
        {point - share * light.xyz(), 1 - share * light.w, light_height > 0 ? height : -height});
  }

  const std::array bounds = BoundsOf(screen);
  const auto is_above = [&](const Projected& each) { return each.height > screen.thickness; };
  std::vector<Vec3> corners;
  Polygon polygon;
  for (const auto& [a, b, c] : caster.triangles) {
    polygon = {vertices[a], vertices[b], vertices[c]};
    if (std::ranges::none_of(polygon, is_above)) continue;
    for (const HalfSpace& side : bounds) Clip(side, polygon);
    AddFan(polygon, screen, corners);
  }
  return corners;
}

}  // namespace gnomon
