#include "reference/render/no_stencil/depth_sort.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "reference/base/input_error.h"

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

namespace {

constexpr std::size_t kMaxClosePairs = 1 << 22;

// Distances that differ by less than this share are equal, as far as floats can place them.
constexpr double kSamePlane = 0x1p-20;

struct Box {
  Vec3d min{};
  Vec3d max{};
  std::uint32_t triangle = 0;
};

std::vector<Box> BoxesFromLeftToRight(std::span<const ScreenTriangle> triangles) {
  std::vector<Box> boxes;
  for (std::uint32_t i = 0; i < triangles.size(); ++i) {
    const ScreenPolygon& polygon = triangles[i].polygon;
    if (!HasArea(polygon)) continue;
    Box& box = boxes.emplace_back(Box{polygon[0], polygon[0], i});
    for (const Vec3d& point : polygon) box = {Min(box.min, point), Max(box.max, point), i};
  }
  std::ranges::sort(boxes, {}, [](const Box& box) { return std::pair(box.min.x, box.triangle); });
  return boxes;
}

void AddOverlaps(std::span<const ScreenTriangle> triangles, std::uint32_t first,
                 std::uint32_t second, std::vector<Overlap>& overlaps) {
  const ScreenTriangle& a = triangles[first];
  const ScreenTriangle& b = triangles[second];
  ScreenPolygon both = a.polygon;
  for (const Vec3d& edge : EdgesOf(b.polygon)) both = Clipped(both, edge);
  if (!HasArea(both)) return;

  const Vec3d b_nearer = b.nearness - a.nearness;
  const Vec3d margin = kSamePlane * a.nearness;
  const bool b_in_front = HasArea(Clipped(both, b_nearer - margin));
  const bool a_in_front = HasArea(Clipped(both, -b_nearer - margin));
  if (a_in_front && b_in_front) {
    overlaps.push_back({first, second, Clipped(both, b_nearer), b_nearer});
    overlaps.push_back({second, first, Clipped(both, -b_nearer), b_nearer});
  } else if (a_in_front) {
    overlaps.push_back({second, first, std::move(both)});
  } else if (b_in_front || a.object != b.object) {
    overlaps.push_back({first, second, std::move(both)});
  }
}

}  // namespace

ScreenTriangle Project(const std::array<Vec4d, 3>& corners, int width, int height,
                       double near_distance) {
  const double right = width;
  const double bottom = height;
  std::array<Vec3d, 3> points;
  std::ranges::transform(corners, points.begin(), [&](const Vec4d& clip) {
    return Vec3d{(clip.w + clip.x) * right / 2, (clip.w - clip.y) * bottom / 2, clip.w};
  });
  const double volume = Dot(points[0], Cross(points[1], points[2]));
  if (volume == 0) return {};

  // Each edge's line gives the weight of the opposite corner, divided by w.
  ScreenTriangle triangle{{{0, 0, 1}, {right, 0, 1}, {right, bottom, 1}, {0, bottom, 1}}};
  for (int i = 0; i < 3; ++i) {
    const Vec3d edge = Cross(points[i], points[(i + 1) % 3]) / volume;
    triangle.polygon = Clipped(triangle.polygon, edge);
    triangle.nearness = triangle.nearness + edge;
  }
  triangle.polygon = Clipped(triangle.polygon, Vec3d{0, 0, 1 / near_distance} - triangle.nearness);
  return triangle;
}

std::vector<Overlap> FindOverlaps(std::span<const ScreenTriangle> triangles) {
  const std::vector<Box> boxes = BoxesFromLeftToRight(triangles);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> close;
  for (auto a = boxes.begin(); a != boxes.end(); ++a) {
    for (auto b = a + 1; b != boxes.end() && b->min.x < a->max.x; ++b) {
      if (b->min.y >= a->max.y || a->min.y >= b->max.y) continue;
      close.emplace_back(std::minmax(a->triangle, b->triangle));
    }
    if (close.size() > kMaxClosePairs) {
      throw InputError(
          fmt::format("objects: more than {} pairs of transparent triangles lie over one another",
                      kMaxClosePairs));
    }
  }
  std::vector<Overlap> overlaps;
  for (const auto& [first, second] : close) AddOverlaps(triangles, first, second, overlaps);
  return overlaps;
}

}  // namespace gnomon
