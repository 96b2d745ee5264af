#pragma once

#include <filesystem>
#include <vector>

#include "conformance/run/device/descriptor.h"

namespace gnomon {

// A folder in which no other gnomon writes while this object lives. It is made if need be, and what
// was made is removed again if it stays empty.
class LockedFolder {
 public:
  // Throws InputError.
  explicit LockedFolder(const std::filesystem::path& folder);
  ~LockedFolder();

 private:
  std::vector<std::filesystem::path> made_;  // The innermost first.
  Descriptor lock_;
};

}  // namespace gnomon
