#pragma once

#include <map>

#include "reference/render/no_stencil/lightmap_cache.h"
#include "reference/render/passes/pass.h"
#include "reference/render/passes/scene_facets.h"

namespace gnomon {

// Draws each facet in view again, as its colour times its lightmap.
class LightmapPass {
 public:
  // A new Frame begins, which holds none of the earlier textures.
  void BeginFrame() {
    textures_.clear();
    materials_.clear();
    texels_sent_ = 0;
  }

  // The depth buffer already holds the objects. Throws InputError if a lightmap is too large.
  void Add(const PassContext& context, const SceneFacets& facets);

  const LightmapCache& cache() const { return cache_; }

 private:
  void UpdateLights(const Scene& scene);
  void DrawFacet(const PassContext& context, const Receiver& receiver, const Facet& facet,
                 int polygon, const LightmapGrid& grid);
  TextureId Upload(int polygon, Frame& frame);

  LightmapCache cache_{0};
  int lights_ = 0;  // Above every number that the cache has been given.
  int polygons_ = 0;
  std::map<int, TextureId> textures_;              // In the frame, by polygon.
  std::map<const Texture*, TextureId> materials_;  // In the frame, by the scene's image.
  std::size_t texels_sent_ = 0;
};

}  // namespace gnomon
