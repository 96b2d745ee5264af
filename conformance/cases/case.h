#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "reference/frame/captures.h"
#include "reference/frame/frame.h"

namespace gnomon {

enum class Origin : std::uint8_t {
  kGenerated,  // Made for this run, as a random frame is.
  kCatalogue,
  kFolder,  // The user's file in a folder of scenes, which has goldens. Named by its path.
  kFile,    // The user's scene, model or frame, alone. Named by its path.
};

struct Case {
  std::string name{};     // Dotted; each part holds only a-z, 0-9, '_' and '-'.
  std::string purpose{};  // One line.
  std::function<Frame()> build{};
  // If set, a sentence on the choice that a device made where its API leaves one.
  std::function<std::string(const Captures&)> remark{};
  bool tests_cracks = false;  // What would only be a warning fails it.
  Origin origin = Origin::kGenerated;

  bool HasGolden() const { return origin == Origin::kCatalogue || origin == Origin::kFolder; }
  bool IsFile() const { return origin == Origin::kFolder || origin == Origin::kFile; }
};

}  // namespace gnomon
