#pragma once

#include "reference/json/json_field.h"
#include "reference/scene/scene.h"

namespace gnomon {

SceneShadow ReadSceneShadow(const JsonField& field);

// `field` is the object's "shadow". The object's mesh and its other keys are already read.
ObjectShadow ReadObjectShadow(const JsonField& field, const SceneObject& object,
                              const Scene& scene);

}  // namespace gnomon
