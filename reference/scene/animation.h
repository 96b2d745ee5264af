#pragma once

#include "reference/scene/scene.h"

namespace gnomon {

// The scene at one moment, with nothing left in it that moves: tracks and spins are applied, skins
// are posed, and the objects' lights follow the scene's own, in the world's space. Meshes that no
// skin deforms stay shared. Throws InputError if a light or a skin leaves the range of floats.
Scene SceneAt(Scene scene, double time);

// Gives the first of its file's animations to each object for which the scene chooses no pose.
void PlayModels(std::vector<SceneObject>& objects);

}  // namespace gnomon
