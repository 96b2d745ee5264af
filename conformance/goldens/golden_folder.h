// Goldens: the oracle's stored results, which show that it still gives the bytes that it gave.
// Colour and stencil are PNG files, GROUP/CASE.CAPTURE.PLANE.png; depth is stored by hash alone.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "conformance/goldens/manifest.h"
#include "reference/frame/frame.h"

namespace gnomon {

// What brings one case's golden up to date.
struct GoldenChange {
  std::string name{};
  std::string summary{};                                // Such as "changed frame, result.stencil".
  std::optional<GoldenHashes> hashes{};                 // None removes the case.
  std::map<std::filesystem::path, std::string> pngs{};  // Only those that need writing.
};

// It takes frames and runs the oracle on them itself, so no device's image can become a golden.
// Frames are valid. Several threads may call the const functions at once.
class GoldenFolder {
 public:
  // A folder with no manifest holds no goldens. Throws InputError if the manifest is damaged.
  explicit GoldenFolder(std::filesystem::path folder);

  std::vector<std::string> Names() const;

  // One line on how the oracle and the golden disagree, or none if they do not.
  std::optional<std::string> Check(const std::string& name, const Frame& frame) const;

  // None if the golden is up to date. Throws InputError if a file that the manifest does not list
  // is in the way.
  std::optional<GoldenChange> Plan(const std::string& name, const Frame& frame) const;

  // Removes only files that the manifest listed and no longer does. Throws InputError.
  void Apply(const std::vector<GoldenChange>& changes);

 private:
  std::filesystem::path ManifestPath() const { return folder_ / "manifest.txt"; }
  std::filesystem::path ImagePath(const std::string& name, const std::string& plane) const;

  std::filesystem::path folder_;
  Manifest manifest_;
};

}  // namespace gnomon
