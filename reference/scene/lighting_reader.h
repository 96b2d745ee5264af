#pragma once

#include "reference/json/json_field.h"
#include "reference/scene/scene.h"

namespace gnomon {

// `root` has a "lighting". Its "shadow" is already read.
void ReadSceneLighting(const JsonField& root, Scene& scene);

// `field` is the light.
LightReach ReadLightReach(const JsonField& field, LightType type, const Scene& scene);

// `field` is the whole object, which has a mesh. Its other keys are already read.
void ReadObjectLighting(const JsonField& field, const Scene& scene, SceneObject& object);

}  // namespace gnomon
