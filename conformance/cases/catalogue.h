#pragma once

#include <filesystem>
#include <vector>

#include "conformance/cases/case.h"

namespace gnomon {

// The cases that are built in pixels, from no scene.
std::vector<Case> LatticeCases();

// Every stored case, sorted by name. `scenes` is the folder of the world cases' scene files.
std::vector<Case> Catalogue(const std::filesystem::path& scenes);

}  // namespace gnomon
