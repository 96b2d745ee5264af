// The passes of docs/lights.md.
#pragma once

#include "reference/render/pass.h"

namespace gnomon {

// What a Renderer keeps of its lights from one moment to the next.
class DynamicLights {
 public:
  // A new Frame begins, which holds none of the earlier textures.
  void BeginFrame();

  // Called with the result of SceneAt, before its objects are placed. It may rewrite the scene.
  void BeginMoment(Scene& scene);
};

// Turns the lists of the stencil renderer into those that the scene's "lighting" asks for. The
// lists do not yet hold the final capture of the colour.
void ApplyLighting(const Scene& scene, PassLists& lists);

}  // namespace gnomon
