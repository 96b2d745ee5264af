#include "conformance/cases/fuzz/random_geometry.h"

#include <algorithm>

namespace gnomon {
namespace {

Corner CornerOnGrid(Random& random, const Palette& palette, const Rect& viewport) {
  const bool outside = palette.Has(Feature::kClipped) && random.OneIn(3);
  const int steps = palette.Has(Feature::kTies) ? 2 : 16;
  const auto coordinate = [&](int start, int length) {
    const int margin = outside ? length : 0;
    return static_cast<float>(
               random.Int(steps * (start - margin), steps * (start + length + margin))) /
           static_cast<float>(steps);
  };
  return {.x = coordinate(viewport.x, viewport.width),
          .y = coordinate(viewport.y, viewport.height),
          .z = outside ? Sixteenths(random, -12, 28) : Sixteenths(random, 1, 15),
          .w = random.Pick({1.0F, 1.0F, 1.0F, 0.5F, 4.0F}),
          .color = AnyColor(random),
          .uv0 = {Sixteenths(random, -8, 24), Sixteenths(random, -8, 24)},
          .uv1 = {Sixteenths(random, -8, 24), Sixteenths(random, -8, 24)}};
}

// A corner that lands beside the previous one makes a sliver.
void LeaveGrid(Random& random, const Corner& previous, Corner& corner) {
  const float spread = random.Pick({0.1F, 0.1F, 10.0F, 50.0F, 3000.0F});
  const Corner around = random.OneIn(6) ? previous : corner;
  corner.x = around.x + random.Real(-spread, spread);
  corner.y = around.y + random.Real(-spread, spread);
  corner.z += random.Real(-0.05F, 0.05F);
  corner.w = random.OneIn(8) ? random.Real(-2, -0.1F) : random.Real(0.1F, 4);
}

Corners AnyPoints(Random& random, const Palette& palette, const Rect& viewport, int count) {
  const bool level = random.OneIn(4);
  Corners points;
  for (int i = 0; i < count; ++i) {
    Corner corner = CornerOnGrid(random, palette, viewport);
    if (palette.Has(Feature::kOffGrid)) LeaveGrid(random, i > 0 ? points.back() : corner, corner);
    if (level && i > 0) corner.z = points.back().z;
    points.push_back(corner);
  }
  return points;
}

Corners Strip(const Corners& points) {
  Corners corners;
  for (std::size_t i = 0; i + 3 <= points.size(); ++i) {
    corners.insert(corners.end(), {points[i + (i % 2)], points[i + 1 - (i % 2)], points[i + 2]});
  }
  return corners;
}

// Closed, as a shadow volume is.
Corners Tetrahedron(const Corners& points) {
  Corners corners;
  for (const int i : {0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0}) corners.push_back(points[i]);
  return corners;
}

}  // namespace

Rect AnyRect(Random& random, const Rect& bounds) {
  const int x = random.Int(0, bounds.width / 2);
  const int y = random.Int(0, bounds.height / 2);
  return {x, y, random.Int(1, bounds.width - x), random.Int(1, bounds.height - y)};
}

Corners AnyTriangles(Random& random, const Palette& palette, const Rect& viewport) {
  if (random.OneIn(4)) return Tetrahedron(AnyPoints(random, palette, viewport, 4));
  if (!random.OneIn(4)) return Strip(AnyPoints(random, palette, viewport, random.Int(3, 6)));
  Rect rect{0, 0, viewport.width, viewport.height};
  if (!random.OneIn(3)) rect = AnyRect(random, rect);
  rect.x += viewport.x;
  rect.y += viewport.y;
  const float z = Sixteenths(random, 0, 16);
  return QuadCorners(rect, z, random.Any<Winding>());
}

void SendCornerToInfinity(Random& random, const VertexLayout& layout, std::span<float> vertices) {
  if (layout.position_size < 4) return;
  const float w = random.Pick({0.0F, 0.0F, 0x1p-12F, 0x1p-27F});
  Float4 chosen{};
  std::ranges::copy(vertices.subspan(layout.position, 4), chosen.begin());
  if (chosen[0] == 0 && chosen[1] == 0) return;  // No API defines the position (0, 0, 0, 0).
  for (std::size_t start = layout.position; start < vertices.size(); start += layout.stride) {
    const std::span position = vertices.subspan(start, 4);
    if (std::ranges::equal(position, chosen)) position[3] = w;
  }
}

}  // namespace gnomon
