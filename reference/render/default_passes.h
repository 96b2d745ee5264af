#pragma once

#include "reference/render/no_stencil/lightmap_pass.h"
#include "reference/render/no_stencil/overlay_passes.h"
#include "reference/render/passes/pass.h"
#include "reference/render/passes/scene_facets.h"
#include "reference/scene/scene.h"

namespace gnomon {

// The passes for the "lighting" keys of docs/scene.schema.json.

// For a result of SceneAt. Throws InputError if its lighting mode cannot draw it.
void CheckLighting(const Scene& scene);

// What a Renderer keeps of its lights from one moment to the next.
class DynamicLights {
 public:
  // A new Frame begins, which holds none of the earlier textures.
  void BeginFrame();

  // Each lights the opaque layer, whose ambient pass is drawn.
  void AddLightmaps(const PassContext& context);
  void AddLightPolygons(const PassContext& context);

  const LightmapCache& lightmaps() const { return lightmaps_.cache(); }
  const LightPolygonCache& light_polygons() const { return light_polygons_.cache(); }

 private:
  SceneFacets facets_;
  LightmapPass lightmaps_;
  LightPolygonPass light_polygons_;
};

// Turns the lists of the stencil renderer into those that the scene's "lighting" asks for. The
// lists do not yet hold the final capture of the colour.
void ApplyLighting(const Scene& scene, PassLists& lists);

// The lists that a scene's settings ask for.
PassLists DefaultPasses(const Scene& scene);

}  // namespace gnomon
