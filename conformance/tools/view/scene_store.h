#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "conformance/os/posix/spawn.h"
#include "reference/base/scratch_folder.h"
#include "reference/scene/scene.h"

namespace gnomon {

struct Extent {
  Vec3d middle{};
  double size = 0;  // The longest side of its box. That of a built-in shape is about 1.
};

struct Upload {
  std::string name{};
  std::string_view bytes{};
  std::optional<std::string_view> poly{};  // The other half of a .coor file.
};

struct UploadedModel {
  std::string name{};  // As given, or with a number if that was taken.
  Mesh mesh{};
  Extent extent{};
};

// Reads the scenes that the page sends. They are scene files like any other, but may name only the
// files that the user's own scene names, and uploaded models. All functions throw InputError.
class SceneStore {
 public:
  explicit SceneStore(const std::filesystem::path& scene_file);

  // The user's scene without comments, and with absolute paths so that it can be saved anywhere.
  const std::string& original() const { return original_; }

  Scene Read(const std::string& text);

  // Lets scenes name a model, in a format that cannot refer to other files. An upload never changes
  // an earlier one, even if it is refused.
  UploadedModel Add(const Upload& upload);

 private:
  Scene ReadWhole(const std::string& text) const;
  std::filesystem::path FreeName(const std::filesystem::path& wanted) const;

  std::string original_;
  std::set<std::string> permitted_files_;
  std::set<std::string> upload_stems_;  // In lower case.
  std::size_t uploaded_bytes_ = 0;
  ScratchFolder folder_;
  Watchdog remover_{R"(rm -rf -- "$1")", {folder_.path()}};  // For when gnomon is killed.
  // The last scene, and its text without the camera and the time, which change without its meshes
  // being read again.
  Scene last_;
  std::string last_text_;
};

}  // namespace gnomon
