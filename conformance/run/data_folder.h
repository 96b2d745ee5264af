// The suite's own files, in data/ beside the program. They lie there as they do in the source tree.
#pragma once

#include <filesystem>
#include <vector>

#include "conformance/cases/catalogue.h"

namespace gnomon {

// With links resolved, so that a program in a build folder names the source tree's files.
std::filesystem::path DataPath(const std::filesystem::path& relative);

std::filesystem::path StoredGoldensFolder();
std::filesystem::path StoredBaselinesFolder();
std::filesystem::path StoredScenesFolder();

std::vector<Case> StoredCases();

}  // namespace gnomon
