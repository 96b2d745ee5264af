#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "reference/frame/captures.h"
#include "reference/frame/frame.h"

namespace gnomon {

struct Case {
  std::string name{};     // Dotted; each part holds only a-z, 0-9, '_' and '-'.
  std::string purpose{};  // One line.
  std::function<Frame()> build{};
  // If set, a sentence on the choice that a device made where its API leaves one.
  std::function<std::string(const Captures&)> remark{};
};

// The cases that are built in pixels, from no scene.
std::vector<Case> LatticeCases();

// Every stored case, sorted by name. `scenes` is the folder of the world cases' scene files.
std::vector<Case> Catalogue(const std::filesystem::path& scenes);

}  // namespace gnomon
