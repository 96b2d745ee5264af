#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "conformance/os/child_process.h"
#include "reference/base/scratch_folder.h"
#include "reference/scene/scene.h"

namespace gnomon {

// Reads the scenes that the page sends. They are scene files like any other, but may name only the
// files that the user's own scene names, and uploaded models. All functions throw InputError.
class SceneStore {
 public:
  explicit SceneStore(const std::filesystem::path& scene_file);

  // The user's scene without comments, and with absolute paths so that it can be saved anywhere.
  const std::string& original() const { return original_; }

  Scene Read(const std::string& text);

  // Keeps a file for AddModel. Only formats that cannot refer to other files are taken.
  void Upload(const std::string& name, const std::string& bytes);

  // Lets scenes name an uploaded mesh. Returns how far it reaches from its origin along any axis.
  double AddModel(const std::string& name);

 private:
  Scene ReadWhole(const std::string& text) const;

  std::string original_;
  std::set<std::string> permitted_files_;
  std::map<std::string, std::size_t> upload_sizes_;
  ScratchFolder folder_;
  Watchdog remover_{R"(rm -rf -- "$1")", {folder_.path()}};  // For when gnomon is killed.
  // The last scene, and its text without the camera and the time, which change without its meshes
  // being read again.
  Scene last_;
  std::string last_text_;
};

}  // namespace gnomon
