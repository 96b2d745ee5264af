#include "reference/mesh/mesh_file.h"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <system_error>

#include "reference/base/files.h"

namespace gnomon {
namespace {

constexpr std::uintmax_t kMaxFileGibibytes = 2;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

}  // namespace

std::string ExtensionOf(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& c : extension) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return extension;
}

std::string ReadMeshFile(const std::filesystem::path& path) {
  std::error_code unknown_size;
  const std::uintmax_t size = std::filesystem::file_size(path, unknown_size);
  if (!unknown_size && size > kMaxFileGibibytes << 30) {
    FailInFile(path, "a mesh file may be at most " + std::to_string(kMaxFileGibibytes) + " GiB");
  }
  std::string bytes = ReadFile(path);
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  if (bytes.empty()) FailInFile(path, "the file is empty");
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    FailInFile(path, "the file is UTF-16; save it as UTF-8");
  }
  return bytes;
}

void FailInFile(const std::filesystem::path& path, std::string cause) {
  // A cause may quote the file's bytes, and assimp's may run over several lines.
  std::ranges::replace_if(cause, [](unsigned char c) { return c < ' '; }, ' ');
  cause.erase(cause.find_last_not_of(' ') + 1);
  throw InputError(path.string() + ": " + cause);
}

}  // namespace gnomon
