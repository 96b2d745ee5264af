// Polygons that lie on the scene's own, and lighten or darken them.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "reference/render/no_stencil/light_polygons.h"
#include "reference/render/passes/pass.h"
#include "reference/render/passes/scene_facets.h"

namespace gnomon {

// Adds each light's polygons to the opaque layer. It spoils the stencil.
class LightPolygonPass {
 public:
  // A new Frame begins, which holds none of the earlier textures.
  void BeginFrame() { textures_.clear(); }

  void Add(const PassContext& context, const SceneFacets& facets);

  const LightPolygonCache& cache() const { return cache_; }

 private:
  struct Source {
    const Receiver* receiver = nullptr;
    const Facet* facet = nullptr;
  };
  using Sources = std::map<std::string, std::vector<Source>>;  // Of each sector's polygons.

  Sources UpdateSectors(const PassContext& context, const SceneFacets& facets);
  void MarkSources(const LightPolygon& polygon, std::span<const Source> sources, Frame& frame);
  void Draw(const PassContext& context, const LightPolygon& polygon, const SphereLight& light);

  LightPolygonCache cache_;
  std::map<double, TextureId> textures_;  // In the frame, by falloff.
  std::uint32_t mark_ = 0;                // In the stencil, for the polygon that is drawn next.
};

// Darkens the opaque layer under each object that paints a shadow.
void AddPaintedShadows(const PassContext& context);

}  // namespace gnomon
