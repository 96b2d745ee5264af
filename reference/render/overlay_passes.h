// Polygons that lie on the scene's own, and lighten or darken them.
#pragma once

#include <map>

#include "reference/lighting/light_polygons.h"
#include "reference/render/pass.h"
#include "reference/render/scene_facets.h"

namespace gnomon {

// Adds each light's polygons to the opaque layer.
class LightPolygonPass {
 public:
  // A new Frame begins, which holds none of the earlier textures.
  void BeginFrame() { textures_.clear(); }

  void Add(const PassContext& context, const SceneFacets& facets);

  const LightPolygonCache& cache() const { return cache_; }

 private:
  void UpdateSectors(const PassContext& context, const SceneFacets& facets);
  void Draw(const PassContext& context, const LightPolygon& polygon, const SphereLight& light);

  LightPolygonCache cache_;
  std::map<double, int> textures_;  // In the frame, by falloff.
};

// Darkens the opaque layer under each object that paints a shadow.
void AddPaintedShadows(const PassContext& context);

}  // namespace gnomon
