#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <system_error>

#include "reference/base/files.h"
#include "reference/base/input_error.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

constexpr std::uintmax_t kMaxFileMebibytes = 16;

}  // namespace

Scene ReadScene(const std::filesystem::path& path) {
  std::error_code unknown_size;
  const std::uintmax_t size = std::filesystem::file_size(path, unknown_size);
  if (!unknown_size && size > kMaxFileMebibytes << 20) {
    throw InputError(
        fmt::format("{}: a scene file may be at most {} MiB", path.string(), kMaxFileMebibytes));
  }
  const std::string text = ReadFile(path);
  try {
    return ParseScene(text, path.parent_path());
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace gnomon
