#include "reference/render/no_stencil/screen_polygon.h"

namespace gnomon {

ScreenPolygon Clipped(const ScreenPolygon& polygon, const Vec3d& line) {
  ScreenPolygon inside;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3d& from = polygon[i];
    const Vec3d& to = polygon[(i + 1) % polygon.size()];
    const double here = Dot(line, from);
    const double there = Dot(line, to);
    if (here > 0) inside.push_back(from);
    if ((here > 0) != (there > 0)) inside.push_back(from + here / (here - there) * (to - from));
  }
  return inside;
}

bool HasArea(const ScreenPolygon& polygon) {
  constexpr double kThinnest = 1e-4;
  double twice_area = 0;
  double perimeter = 0;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3d& next = polygon[(i + 1) % polygon.size()];
    twice_area += Cross(polygon[i] - polygon[0], next - polygon[0]).z;
    perimeter += Length(next - polygon[i]);
  }
  return twice_area > kThinnest * perimeter;
}

std::vector<Vec3d> EdgesOf(const ScreenPolygon& polygon) {
  constexpr double kShortest = 1e-6;  // Rounding would decide a shorter edge's direction.
  std::vector<Vec3d> edges;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3d along = polygon[(i + 1) % polygon.size()] - polygon[i];
    if (Length(along) > kShortest) edges.push_back(Cross(polygon[i], along));
  }
  return edges;
}

}  // namespace gnomon
