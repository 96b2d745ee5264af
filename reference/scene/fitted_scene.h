// The scene of a model file that is given alone; docs/scenes.md describes it.
#pragma once

#include <filesystem>
#include <string>

#include "reference/scene/scene.h"

namespace gnomon {

// Whether a file that is given in a scene's place is a model: it is named .gltf, or
// it is not named .json and does not start like JSON.
bool IsModelFile(const std::filesystem::path& path);

// The model over a floor, scaled and turned so that it and its shadow are in view. Throws
// InputError.
Scene FittedScene(const std::filesystem::path& model);

// The same as the text of a scene file that lies beside the model.
std::string FittedSceneText(const std::filesystem::path& model);

}  // namespace gnomon
