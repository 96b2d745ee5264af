#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace gnomon {

// New files for a folder wait in .gnomon-COMMAND-unfinished/ there, so that a full disk is met
// before any old file is replaced. Names are paths from the folder. The functions throw InputError.
class StagingFolder {
 public:
  // Removes what a command that was killed has left.
  StagingFolder(std::filesystem::path folder, const std::string& command);
  StagingFolder(const StagingFolder&) = delete;
  StagingFolder& operator=(const StagingFolder&) = delete;
  ~StagingFolder() { Clear(); }

  void Write(const std::filesystem::path& name, std::string_view bytes) const;
  void MoveIn(const std::filesystem::path& name) const;

 private:
  void Clear() const;

  std::filesystem::path folder_;
  std::filesystem::path staging_;
};

}  // namespace gnomon
