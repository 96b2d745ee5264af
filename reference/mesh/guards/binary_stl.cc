
#include <fmt/format.h>

#include "reference/base/input_error.h"
#include "reference/mesh/guards/guards.h"
#include "reference/mesh/mesh.h"

namespace gnomon {
namespace {

constexpr std::size_t kFreeBytes = 80;
constexpr std::size_t kHeaderBytes = kFreeBytes + 4;
constexpr std::size_t kTriangleBytes = 50;

std::size_t Counted(std::string_view bytes) { return UnsignedOf(bytes.substr(kFreeBytes, 4)); }
std::size_t Held(std::string_view bytes) { return (bytes.size() - kHeaderBytes) / kTriangleBytes; }
std::size_t SizeFor(std::size_t triangles) { return kHeaderBytes + kTriangleBytes * triangles; }

}  // namespace

std::optional<std::size_t> TrianglesOfBinaryStl(std::string_view bytes) {
  if (bytes.size() < kHeaderBytes) return std::nullopt;
  const std::size_t counted = Counted(bytes);
  const std::size_t held = Held(bytes);
  if (held < counted) return std::nullopt;
  if (held == counted ||
      bytes.find_first_not_of('\0', SizeFor(counted)) == std::string_view::npos) {
    return counted;
  }
  if (counted == 0 && bytes.size() == SizeFor(held)) return held;
  return std::nullopt;
}

// The count or the first triangle holds a zero.
bool IsBinaryStl(std::string_view bytes) {
  return TrianglesOfBinaryStl(bytes).has_value() ||
         bytes.substr(0, SizeFor(1)).find('\0') != std::string_view::npos;
}

std::string ExactBinaryStl(std::string_view bytes) {
  if (bytes.size() < kHeaderBytes) throw InputError("the file is cut short within its header");
  const std::optional<std::size_t> triangles = TrianglesOfBinaryStl(bytes);
  if (!triangles) {
    throw InputError(fmt::format("{}its header counts {} triangles, but it holds {}",
                                 Held(bytes) < Counted(bytes) ? "the file is cut short: " : "",
                                 Counted(bytes), Held(bytes)));
  }
  if (const auto cause = TooManyTriangles(*triangles)) throw InputError(*cause);
  std::string stl(kFreeBytes, ' ');
  AppendUnsigned(*triangles, 4, false, stl);
  stl += bytes.substr(kHeaderBytes, kTriangleBytes * *triangles);
  return stl;
}

}  // namespace gnomon
