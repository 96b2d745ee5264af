#include "reference/render/passes/facets.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "reference/mesh/weld.h"

namespace gnomon {
namespace {

using WeldedEdge = std::pair<std::uint32_t, std::uint32_t>;

WeldedEdge EdgeAt(const Triangle& corners, int side) {
  return std::minmax(corners[side], corners[(side + 1) % 3]);
}

// Along the triangle's edge that gives the smallest rectangle, and so the smallest lightmap.
PlaneAxes TightestAxes(ConvexPolygon triangle, std::span<const ConvexPolygon> parts) {
  std::array<PlaneAxes, 3> choices;
  for (PlaneAxes& axes : choices) {
    axes = AxesOf(triangle);
    std::ranges::rotate(triangle, triangle.begin() + 1);
  }
  return std::ranges::min(choices, {}, [&](const PlaneAxes& axes) {
    const auto [low, high] = ExtentOf(parts, axes);
    return (high.x - low.x) * (high.y - low.y);
  });
}

}  // namespace

std::vector<Facet> FacetsOf(const Mesh& mesh, const Matrix& object_to_world, std::size_t most) {
  const Welding welding = Weld(mesh.positions);
  std::vector<ConvexPolygon> placed(mesh.triangles.size());
  std::vector<bool> waiting(placed.size());
  std::map<WeldedEdge, std::vector<std::uint32_t>> triangles_at;
  for (std::uint32_t i = 0; i < placed.size(); ++i) {
    for (int corner = 0; corner < 3; ++corner) {
      const Vec3& position = mesh.positions[mesh.triangles[i][corner]];
      placed[i].push_back(TransformPoint(object_to_world, Widen(position)));
      triangles_at[EdgeAt(welding.Corners(mesh.triangles[i]), corner)].push_back(i);
    }
    waiting[i] = AreaOf(placed[i]) > 0;
  }

  std::vector<Facet> facets;
  for (std::uint32_t seed = 0; seed < placed.size() && facets.size() <= most; ++seed) {
    if (!waiting[seed]) continue;
    waiting[seed] = false;
    Facet facet{.plane = AxesOf(placed[seed]), .triangles = {seed}};
    for (std::size_t next = 0; next < facet.triangles.size(); ++next) {
      const std::uint32_t triangle = facet.triangles[next];
      facet.parts.push_back(placed[triangle]);
      for (int side = 0; side < 3; ++side) {
        const WeldedEdge edge = EdgeAt(welding.Corners(mesh.triangles[triangle]), side);
        // Erasing keeps an edge of very many triangles from being searched by each of them.
        std::erase_if(triangles_at.at(edge), [&](std::uint32_t neighbour) {
          if (waiting[neighbour] && LiesIn(placed[neighbour], facet.plane)) {
            waiting[neighbour] = false;
            facet.triangles.push_back(neighbour);
          }
          return !waiting[neighbour];
        });
      }
    }
    facet.parts = FusePolygons(std::move(facet.parts), facet.plane);
    facet.plane = TightestAxes(placed[seed], facet.parts);
    facets.push_back(std::move(facet));
  }
  return facets;
}

}  // namespace gnomon
