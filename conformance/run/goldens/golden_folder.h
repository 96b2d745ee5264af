// Goldens: the oracle's stored results, which show that it still gives the bytes that it gave.
// Colour and stencil are PNG files, GROUP/CASE.CAPTURE.PLANE.png; depth is stored by hash alone.
// A folder holds those of the stored cases, or those of one folder of a user's scenes, as
// PATH.CAPTURE.PLANE.png. A scene's name is its file's path, and so holds a slash.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "conformance/run/goldens/manifest.h"
#include "conformance/run/output/output.h"
#include "reference/frame/frame.h"

namespace gnomon {

using StoredImage = std::variant<Image<Rgba8>, Image<std::uint8_t>>;

// Both are of one type.
struct ReplacedImage {
  std::string plane{};  // "CAPTURE.PLANE"
  StoredImage before{};
  StoredImage after{};
};

// What brings one case's golden up to date.
struct GoldenChange {
  std::string name{};                                   // As the manifest lists it.
  std::string summary{};                                // Such as "changed frame, result.stencil".
  std::optional<GoldenHashes> hashes{};                 // None removes the case.
  std::map<std::filesystem::path, std::string> pngs{};  // Only those that need writing.
  std::vector<ReplacedImage> replaced{};
};

// It takes frames and runs the oracle on them itself, so no device's image can become a golden.
// Frames are valid. Several threads may call the const functions at once.
class GoldenFolder {
 public:
  // A folder with no manifest holds no goldens. Throws InputError if the manifest is damaged.
  explicit GoldenFolder(std::filesystem::path folder);

  bool IsOfScenes() const { return manifest_.scenes.has_value(); }

  // Both throw InputError if the folder holds goldens of the other kind. Scenes that are not below
  // the listed folder take its place: for an update, only if that is gone.
  void UseForStoredCases() const;
  void UseForScenes(const std::filesystem::path& scenes, bool update);

  // As the manifest lists them.
  std::vector<std::string> Names() const;
  std::string ListedName(const std::string& name) const;

  // One line on how the oracle and the golden disagree, or none if they do not. The stored cases'
  // goldens ask nothing of a user's scene.
  std::optional<std::string> Check(const std::string& name, const Frame& frame) const;

  // None if the golden is up to date. Throws InputError if a file that the manifest does not list
  // is in the way.
  std::optional<GoldenChange> Plan(const std::string& name, const Frame& frame) const;

  // Removes only files that the manifest listed and no longer does. `staging` is this folder's.
  // Throws InputError.
  void Apply(const std::vector<GoldenChange>& changes, const StagingFolder& staging);

 private:
  std::filesystem::path ManifestPath() const { return folder_ / "manifest.txt"; }
  std::optional<std::string> PathFromScenes(const std::filesystem::path& path) const;
  std::filesystem::path ImagePath(const std::string& name, const std::string& plane) const;

  std::filesystem::path folder_;
  Manifest manifest_;
  bool scenes_moved_ = false;
};

}  // namespace gnomon
