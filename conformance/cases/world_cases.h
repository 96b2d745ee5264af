#pragma once

#include <filesystem>
#include <vector>

#include "conformance/cases/catalogue.h"

namespace gnomon {

// Two cases for each scene file in the folder, sorted by name. `world.SCENE.METHOD` is the scene as
// its file gives it. `world.SCENE.METHOD-culled` draws it in two culled passes, which every device
// can, and by another method: z-pass if the file says z-fail, else z-fail. Throws InputError.
std::vector<Case> WorldCases(const std::filesystem::path& scenes_folder);

// One case, no_stencil.SCENE, for each scene of the subfolder of that name.
std::vector<Case> NoStencilCases(const std::filesystem::path& scenes_folder);

}  // namespace gnomon
