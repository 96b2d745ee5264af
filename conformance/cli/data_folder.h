// The suite's own files, in data/ beside a packed program, or else in the source tree.
#pragma once

#include <filesystem>
#include <vector>

#include "conformance/cases/catalogue.h"

namespace gnomon {

std::filesystem::path StoredGoldensFolder();
std::filesystem::path StoredBaselinesFolder();

std::vector<Case> StoredCases();

}  // namespace gnomon
