// The manifest of a folder of goldens. After a line with its version, each line holds one hash:
//   stencil.ops.invert frame 1f0c8e5a9b3d7c42
//   stencil.ops.invert result.stencil 77a0d1c3e5f60918
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace gnomon {

struct GoldenHashes {
  std::string frame{};
  std::map<std::string, std::string> planes{};  // By "CAPTURE.PLANE".
  friend bool operator==(const GoldenHashes&, const GoldenHashes&) = default;
};

// By the case's name.
using Manifest = std::map<std::string, GoldenHashes>;

// Throws InputError with the path, the line and the cause.
Manifest ReadManifest(const std::filesystem::path& path);

std::string FormatManifest(const Manifest& manifest);

}  // namespace gnomon
