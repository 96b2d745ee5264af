// What the passes that light whole polygons take from a scene.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "reference/render/passes/facets.h"
#include "reference/render/passes/light_bounds.h"
#include "reference/render/passes/receiver.h"

namespace gnomon {

// The light must have a radius.
SphereLight SphereOf(const SceneLight& light);

// Whether lightmaps and light polygons light it.
inline bool IsLitByPolygon(const SceneObject& object) {
  return IsDrawn(object) && !HasOneLevel(object.lighting);
}

// Whether some of the polygon is in the camera's view, hidden or not.
bool IsInView(const ConvexPolygon& polygon, const Scene& scene);

// The corners of the facet's triangles, in the order in which the receiver is drawn.
std::vector<SurfaceVertex> CornersOf(const Facet& facet, const Receiver& receiver);

// Throws InputError if the object has too many triangles or facets.
std::vector<Facet> FacetsWithinLimits(const Receiver& receiver);

// Keeps an object's facets for as long as it does not move.
class SceneFacets {
 public:
  // Throws InputError if the objects have too many triangles or facets.
  void Update(std::span<const Receiver> objects);

  // None unless the object IsLitByPolygon.
  const std::vector<Facet>& Of(std::size_t object) const { return objects_.at(object).facets; }

 private:
  struct Placed {
    std::shared_ptr<const Mesh> mesh{};
    Matrix world{};
    std::vector<Facet> facets{};
  };

  std::vector<Placed> objects_;
};

}  // namespace gnomon
