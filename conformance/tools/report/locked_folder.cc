#include "conformance/tools/report/locked_folder.h"

#include <sys/file.h>

#include "reference/base/folders.h"
#include "reference/base/input_error.h"

namespace gnomon {

LockedFolder::LockedFolder(const std::filesystem::path& folder) {
  for (auto up = folder; !up.empty() && !IsPresent(up); up = up.parent_path()) made_.push_back(up);
  CreateFolder(folder);
  lock_.Reset(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // Some network file systems cannot lock a folder, which is no reason to refuse them.
  if (flock(lock_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(folder.string() + ": another gnomon is writing here; give another folder");
  }
}

LockedFolder::~LockedFolder() {
  for (const std::filesystem::path& each : made_) RemoveIfEmpty(each);
}

}  // namespace gnomon
