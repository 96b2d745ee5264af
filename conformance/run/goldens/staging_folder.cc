#include "conformance/run/goldens/staging_folder.h"

#include <fmt/format.h>

#include <system_error>
#include <utility>

#include "reference/base/files.h"
#include "reference/base/folders.h"
#include "reference/base/input_error.h"

namespace gnomon {

namespace fs = std::filesystem;

StagingFolder::StagingFolder(fs::path folder, const std::string& command)
    : folder_(std::move(folder)), staging_(folder_ / (".gnomon-" + command + "-unfinished")) {
  Clear();
}

void StagingFolder::Write(const fs::path& name, std::string_view bytes) const {
  try {
    CreateFolder((staging_ / name).parent_path());
    WriteFile(staging_ / name, bytes);
  } catch (const InputError& error) {  // Named as the user knows the file, with the same cause.
    const std::string_view message = error.what();
    throw InputError(fmt::format("{}: cannot write{}", (folder_ / name).string(),
                                 message.substr(message.rfind(": "))));
  }
}

void StagingFolder::MoveIn(const fs::path& name) const {
  const fs::path path = folder_ / name;
  CreateFolder(path.parent_path());
  std::error_code error;
  fs::rename(staging_ / name, path, error);
  if (error) throw InputError(path.string() + ": cannot write: " + error.message());
}

void StagingFolder::Clear() const {
  std::error_code ignored;
  fs::remove_all(staging_, ignored);
}

}  // namespace gnomon
