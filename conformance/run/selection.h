#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "conformance/cases/catalogue.h"
#include "reference/frame/frame.h"

namespace gnomon {

struct Selection {
  std::vector<Case> stored{};  // In the catalogue's order.
  std::vector<Case> files{};   // The user's scenes and frames, named by their paths. No goldens.
};

// The cases that match any glob, or all if there is none. Throws InputError for a glob that
// matches nothing.
std::vector<Case> MatchCases(std::vector<Case> catalogue, const std::vector<std::string>& globs);

// An argument that ends in .json is a file, and any other a glob. Each file is read once here, so
// that a bad one throws InputError before any work starts.
Selection Select(std::vector<Case> catalogue, const std::vector<std::string>& arguments);

// The valid frame of a scene file or a frame file. Throws InputError.
Frame FrameOfFile(const std::filesystem::path& path);

}  // namespace gnomon
