#pragma once

#include "reference/json/json_field.h"
#include "reference/scene/scene.h"

namespace gnomon {

SceneShadow ReadSceneShadow(const JsonField& field);

// `field` is the object's "shadow". The object's mesh and its other keys are already read.
ObjectShadow ReadObjectShadow(const JsonField& field, const SceneObject& object,
                              const Scene& scene);

// `root` has a "lighting". Its "shadow" is already read.
void ReadSceneLighting(const JsonField& root, Scene& scene);

// The scene's "shadow" and "lighting" are already read.
SceneLight ReadLight(const JsonField& field, const Scene& scene);

// `field` is the whole object, which has a mesh. Its other keys are already read.
void ReadObjectLighting(const JsonField& field, const Scene& scene, SceneObject& object);

}  // namespace gnomon
