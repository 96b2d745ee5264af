#include "reference/mesh/guards/guards.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>

#include "reference/base/input_error.h"

namespace gnomon {

std::uint64_t UnsignedOf(std::string_view bytes, bool big_endian) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    value = 256 * value + static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  return value;
}

void AppendUnsigned(std::uint64_t value, std::size_t size, bool big_endian, std::string& bytes) {
  for (std::size_t i = 0; i < size; ++i) {
    bytes += static_cast<char>(value >> 8 * (big_endian ? size - 1 - i : i));
  }
}

void AppendLine(const LineReader& lines, std::string& text) {
  text += fmt::format("{}\n", fmt::join(lines.words(), " "));
}

std::string NumberText(const LineReader& lines, std::size_t index, double origin) {
  const float value = lines.Float(index, origin);
  const std::string_view word = lines.Word(index);
  // assimp reads 0 if the digits before the point overflow 64 bits, and does not know ".5".
  if (origin != 0 || std::abs(value) > 1e19) return fmt::format("{}", value);
  return (word.starts_with('.') || word.starts_with(',') ? "0" : "") + std::string(word);
}

std::string PointText(const LineReader& lines, std::size_t first, const Vec3d& origin) {
  // In order, so that the first mistake is the one told.
  const std::array numbers{NumberText(lines, first, origin.x),
                           NumberText(lines, first + 1, origin.y),
                           NumberText(lines, first + 2, origin.z)};
  return numbers[0] + ' ' + numbers[1] + ' ' + numbers[2];
}

void RequireStatedSize(std::string_view bytes, std::size_t offset) {
  if (bytes.size() < offset + 4) throw InputError("the file is cut short within its header");
  const std::uint64_t size = UnsignedOf(bytes.substr(offset, 4));
  if (size <= bytes.size()) return;
  throw InputError(
      fmt::format("the file is cut short: it has {} of the {} bytes that its header counts",
                  bytes.size(), size));
}

}  // namespace gnomon
