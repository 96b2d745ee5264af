#include "reference/render/passes/scene_facets.h"

#include <fmt/format.h>

#include <string_view>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

constexpr std::size_t kMaxLitTriangles = 1 << 20;
constexpr std::size_t kMaxFacets = 8192;

void CheckCount(std::size_t count, std::size_t most, std::string_view what) {
  if (count <= most) return;
  throw InputError(
      fmt::format(R"(objects: lighting by polygons takes at most {} {}; make fine meshes sprites)",
                  most, what));
}

}  // namespace

SphereLight SphereOf(const SceneLight& light) {
  const LightReach& reach = light.reach;
  return {light.position, *reach.radius, reach.falloff, reach.intensity * light.color,
          reach.sector};
}

bool IsInView(const ConvexPolygon& polygon, const Scene& scene) {
  const Matrix to_clip = ProjectionOf(scene) * ViewMatrix(scene.camera);
  return !ClipToView(polygon, to_clip).empty();
}

std::vector<SurfaceVertex> CornersOf(const Facet& facet, const Receiver& receiver) {
  const VisibleSurface& surface = receiver.surface;
  std::vector<SurfaceVertex> corners;
  for (const std::size_t triangle : facet.triangles) {
    for (std::size_t corner = 3 * triangle; corner < 3 * triangle + 3; ++corner) {
      corners.push_back(surface.vertices[surface.corners[corner]]);
    }
  }
  return corners;
}

std::vector<Facet> FacetsWithinLimits(const Receiver& receiver) {
  const Mesh& mesh = *receiver.object->mesh;
  CheckCount(mesh.triangles.size(), kMaxLitTriangles, "triangles");
  std::vector<Facet> facets = FacetsOf(mesh, receiver.world, kMaxFacets);
  CheckCount(facets.size(), kMaxFacets, "flat polygons");
  return facets;
}

void SceneFacets::Update(std::span<const Receiver> objects) {
  objects_.resize(objects.size());
  std::size_t triangles = 0;
  std::size_t facets = 0;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const SceneObject& object = *objects[i].object;
    Placed& kept = objects_[i];
    if (!IsLitByPolygon(object)) {
      kept = {};
      continue;
    }
    triangles += object.mesh->triangles.size();
    CheckCount(triangles, kMaxLitTriangles, "triangles");
    if (kept.mesh != object.mesh || kept.world != objects[i].world) {
      kept = {object.mesh, objects[i].world, FacetsWithinLimits(objects[i])};
    }
    facets += kept.facets.size();
    CheckCount(facets, kMaxFacets, "flat polygons");
  }
}

}  // namespace gnomon
