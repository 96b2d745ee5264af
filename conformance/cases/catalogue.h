#pragma once

#include <filesystem>
#include <vector>

#include "conformance/cases/case.h"

namespace gnomon {

// The cases of each scene file in the folder, sorted by name. `world.SCENE.METHOD` is the scene as
// its file gives it. `world.SCENE.METHOD-culled` draws it in two culled passes, which every device
// can: by z-fail, by z-pass and by the file's own method. Throws InputError.
std::vector<Case> WorldCases(const std::filesystem::path& scenes_folder);

// One case, no_stencil.SCENE, for each scene of the subfolder of that name.
std::vector<Case> NoStencilCases(const std::filesystem::path& scenes_folder);

// One case, surfaces.SCENE, for each scene of the subfolder of that name. They have samples, a
// window, further surfaces or a path, and vary the method among themselves.
std::vector<Case> SurfaceSceneCases(const std::filesystem::path& scenes_folder);

// The cases that are built in pixels, from no scene.
std::vector<Case> LatticeCases();

// Those that play many short histories each, for what hardware and drivers remember.
std::vector<Case> HistoryCases();

// Every stored case, sorted by name. `scenes` is the folder of the world cases' scene files.
std::vector<Case> Catalogue(const std::filesystem::path& scenes);

}  // namespace gnomon
