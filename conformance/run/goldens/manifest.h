// The manifest of a folder of goldens. After a line with its version, each line holds one hash:
//   stencil.ops.invert frame 1f0c8e5a9b3d7c42
//   stencil.ops.invert result.stencil 77a0d1c3e5f60918
// That of a user's scenes has another first line, and then their folder. Its names are paths from
// there, in which %XX stands for a space, a control character or a percent sign:
//   scenes ../scenes
//   level%201/hall.json frame 1f0c8e5a9b3d7c42
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace gnomon {

struct GoldenHashes {
  std::string frame{};
  std::map<std::string, std::string> planes{};  // By "CAPTURE.PLANE".
  friend bool operator==(const GoldenHashes&, const GoldenHashes&) = default;
};

struct Manifest {
  std::optional<std::string> scenes{};  // From the manifest's folder; none for the stored cases.
  std::map<std::string, GoldenHashes> cases{};
};

// Throws InputError with the path, the line and the cause.
Manifest ReadManifest(const std::filesystem::path& path);

std::string FormatManifest(const Manifest& manifest);

}  // namespace gnomon
