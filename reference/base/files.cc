#include "reference/base/files.h"

#include <array>
#include <cerrno>
#include <fstream>
#include <optional>
#include <random>
#include <system_error>
#include "reference/base/text_lines.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

std::error_code LastError() { return {errno, std::generic_category()}; }

void RequireWithin(const std::optional<FileLimit>& limit, std::uintmax_t size) {
  if (!limit || size <= limit->mebibytes << 20) return;
  const bool whole_gibibytes = limit->mebibytes % 1024 == 0;
  throw InputError(std::string(limit->kind) + " may be at most " +
                   std::to_string(limit->mebibytes / (whole_gibibytes ? 1024 : 1)) +
                   (whole_gibibytes ? " GiB" : " MiB"));
}

bool IsUtf16(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

void AppendUtf8(char32_t code, std::string& text) {
  constexpr std::array<char32_t, 4> kLeads{0, 0xc0, 0xe0, 0xf0};
  int rest = (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  text += static_cast<char>(kLeads[rest] | code >> (6 * rest));
  while (rest-- > 0) text += static_cast<char>(0x80 | (code >> (6 * rest) & 0x3f));
}

std::string Utf8FromUtf16(std::string_view bytes) {
  const std::size_t high = bytes[0] == '\xff' ? 1 : 0;
  const auto unit = [&](std::size_t at) -> char32_t {
    if (at + 2 > bytes.size()) return 0;
    return static_cast<std::uint8_t>(bytes[at + high]) << 8 |
           static_cast<std::uint8_t>(bytes[at + 1 - high]);
  };
  std::string text;
  for (std::size_t at = 2; at < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xfc00) == 0xd800 && (unit(at + 2) & 0xfc00) == 0xdc00) {  // A surrogate pair.
      at += 2;
      code = 0x10000 + ((code & 0x3ff) << 10 | (unit(at) & 0x3ff));
    } else if (code == 0 || (code & 0xf800) == 0xd800) {
      throw InputError("byte " + std::to_string(at) + ": not valid UTF-16");
    }
    AppendUtf8(code, text);
  }
  return text;
}

std::string Read(const fs::path& path, const std::optional<FileLimit>& limit, bool is_text) {
  std::error_code unknown_size;
  if (const std::uintmax_t size = fs::file_size(path, unknown_size); !unknown_size) {
    RequireWithin(limit, size);
  }
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> buffer{};
  while (file.read(buffer.data(), buffer.size()) || file.gcount() > 0) {
    const std::string_view block(buffer.data(), file.gcount());
    const bool is_utf8 = is_text && !IsUtf16(bytes.empty() ? block : bytes);
    if (const std::size_t zero = block.find('\0'); is_utf8 && zero != std::string_view::npos) {
      throw InputError(
          "byte " + std::to_string(bytes.size() + zero + 1) +
          " is zero, so the file is UTF-16 without a byte-order mark, or no text at all");
    }
    RequireWithin(limit, bytes.size() + block.size());
    bytes += block;
  }
  if (!file.eof()) throw InputError("cannot read: " + LastError().message());
  return bytes;
}

// /dev/stdout is such a link, and passes for a regular file when the stream is redirected to one.
bool LeadsToOpenStream(fs::path path) {
  constexpr int kMaxLinks = 40;
  std::error_code no_link;
  for (int i = 0; i < kMaxLinks && !no_link; ++i) {
    path = path.parent_path() / fs::read_symlink(path, no_link);
    if (!no_link && path.string().starts_with("/proc/")) return true;
  }
  return false;
}

}  // namespace

std::string TextOf(std::string bytes) {
  if (IsUtf16(bytes)) return Utf8FromUtf16(bytes);
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
  return bytes;
}

std::string ReadFile(const fs::path& path) {
  return InFile(path, [&] { return Read(path, std::nullopt, /*is_text=*/false); });
}

std::string ReadFile(const fs::path& path, FileLimit limit) {
  return InFile(path, [&] { return Read(path, limit, /*is_text=*/false); });
}

std::string ReadTextFile(const fs::path& path, FileLimit limit) {
  return InFile(path, [&] { return TextOf(Read(path, limit, /*is_text=*/true)); });
}

void WriteFile(const fs::path& path, std::string_view bytes) {
  std::error_code ignored;
  const fs::file_status old = fs::status(path, ignored);
  // The rename would put a file in the place of a device or a pipe.
  if (fs::is_other(old) || LeadsToOpenStream(path)) {
    throw InputError(path.string() + ": cannot write: not a regular file");
  }
  // Not made from the file's own name, which may be as long as a name can be.
  const fs::path partial =
      path.parent_path() / ("." + std::to_string(std::random_device{}()) + ".part");
  std::ofstream file(partial, std::ios::binary);
  // Before the bytes, which may be private. Some file systems have no permissions.
  if (file && fs::is_regular_file(old)) fs::permissions(partial, old.permissions(), ignored);
  file << bytes;
  file.close();
  std::error_code error;
  if (file) {
    fs::rename(partial, path, error);
  } else {
    error = LastError();
  }
  if (error) {
    fs::remove(partial, ignored);
    throw InputError(path.string() + ": cannot write: " + error.message());
  }
}

}  // namespace gnomon
