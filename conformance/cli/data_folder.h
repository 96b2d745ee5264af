// The suite's own files, below the folder that the build names.
#pragma once

#include <filesystem>
#include <vector>

#include "conformance/cases/catalogue.h"

namespace gnomon {

std::filesystem::path StoredGoldensFolder();

std::vector<Case> StoredCases();

}  // namespace gnomon
