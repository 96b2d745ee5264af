#pragma once

#include "reference/scene/scene.h"

namespace gnomon {

// For a result of SceneAt. Throws InputError if its lighting mode cannot draw it.
void CheckLighting(const Scene& scene);

}  // namespace gnomon
