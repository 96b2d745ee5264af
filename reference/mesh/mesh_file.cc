#include "reference/mesh/mesh_file.h"

#include <algorithm>
#include <string_view>

#include "reference/base/files.h"
#include "reference/base/text_lines.h"
#include "reference/mesh/mesh.h"
#include "reference/mesh/own_formats.h"

namespace gnomon {

std::string LowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string ExtensionOf(const std::filesystem::path& path) {
  return LowerCase(path.extension().string());
}

std::string ReadMeshFile(const std::filesystem::path& path) {
  std::string bytes = ReadFile(path, {"a mesh file", kMaxMeshFileMebibytes});
  if (ExtensionOf(path) == ".stl" && IsBinaryStl(bytes)) return bytes;
  bytes = InFile(path, [&] { return TextOf(std::move(bytes)); });
  if (bytes.find_first_not_of(" \t\r\n") == std::string::npos)
    FailInFile(path, "the file is empty");
  return bytes;
}

void FailInFile(const std::filesystem::path& path, std::string cause) {
  // A cause may quote the file's bytes, and assimp's may run over several lines.
  std::ranges::replace_if(cause, [](unsigned char c) { return c < ' '; }, ' ');
  cause.erase(cause.find_last_not_of(' ') + 1);
  throw InputError(path.string() + ": " + cause);
}

}  // namespace gnomon
