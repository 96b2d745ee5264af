#include "reference/mesh/mesh_file.h"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <string_view>

#include "reference/base/files.h"
#include "reference/base/text_lines.h"
#include "reference/mesh/guards/binary_stl.h"
#include "reference/mesh/mesh_limits.h"

namespace gnomon {
namespace {

// The byte-order mark tells iconv the order, and is dropped.
std::string Utf8FromUtf16(const std::filesystem::path& path, std::string bytes) {
  std::string text(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread > 0) FailInFile(path, fmt::format("byte {}: not valid UTF-16", from - bytes.data()));
  text.resize(text.size() - room);
  return text;
}

}  // namespace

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
  // Its header is free text, which may start with a byte-order mark.
  if (ExtensionOf(path) == ".stl" && TrianglesOfBinaryStl(bytes)) return bytes;
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    bytes = Utf8FromUtf16(path, std::move(bytes));
  }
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
