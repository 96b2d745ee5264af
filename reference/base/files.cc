#include "reference/base/files.h"

#include <array>
#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

std::error_code LastError() { return {errno, std::generic_category()}; }

}  // namespace

std::string ReadFile(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (file.read(block.data(), block.size()) || file.gcount() > 0) {
    bytes.append(block.data(), file.gcount());
  }
  if (!file.eof()) throw InputError(path.string() + ": cannot read: " + LastError().message());
  return bytes;
}

void WriteFile(const std::filesystem::path& path, std::string_view bytes) {
  std::error_code absent;
  const std::filesystem::file_status old = std::filesystem::status(path, absent);
  // The rename would put a file in the place of a device or a pipe.
  if (std::filesystem::is_other(old)) {
    throw InputError(path.string() + ": cannot write: not a regular file");
  }
  std::filesystem::path partial = path;
  partial += "." + std::to_string(std::random_device{}()) + ".part";
  std::ofstream file(partial, std::ios::binary);
  file << bytes;
  file.close();
  std::error_code error;
  if (file) {
    if (std::filesystem::is_regular_file(old)) {
      std::error_code unsupported;
      std::filesystem::permissions(partial, old.permissions(), unsupported);
    }
    std::filesystem::rename(partial, path, error);
  } else {
    error = LastError();
  }
  if (error) {
    std::error_code ignored;
    std::filesystem::remove(partial, ignored);
    throw InputError(path.string() + ": cannot write: " + error.message());
  }
}

}  // namespace gnomon
