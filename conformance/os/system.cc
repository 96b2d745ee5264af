#include "conformance/os/system.h"

#include "reference/base/input_error.h"

namespace gnomon {

FileLock Lock(const std::filesystem::path& path) {
  if (const std::optional<FileLock> lock = TryToLock(path)) return *lock;
  throw InputError(path.string() + ": another gnomon is writing here; give another name");
}

void RequireWritableFolder(const std::filesystem::path& path) {
  if (const std::error_code error = WhyFolderIsUnwritable(path)) {
    throw InputError(path.string() + ": cannot write in the folder: " + error.message());
  }
}

}  // namespace gnomon
