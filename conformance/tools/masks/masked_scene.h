// Which folder holds the masks of which scene.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "conformance/tools/masks/mask_file.h"
#include "reference/scene/scene.h"

namespace gnomon {

struct MaskedScene {
  std::string name{};  // Its path, as a case's name.
  std::filesystem::path masks{};
};

// Each argument is a scene file or a folder of them. FOLDER/a/b.json has its masks in `masks`/a/b,
// and the file b.json in `masks`/b, or in `masks` itself if it is the only argument. Throws
// InputError.
std::vector<MaskedScene> PairWithMasks(const std::vector<std::string>& arguments,
                                       const std::filesystem::path& masks);

struct LoadedScene {
  Scene scene{};  // At its own moment, with all lights in the world.
  std::vector<Mask> masks{};
};

// Throws InputError.
LoadedScene Load(const MaskedScene& each);

}  // namespace gnomon
