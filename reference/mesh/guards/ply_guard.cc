#include "reference/mesh/guards/ply_guard.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>

#include "reference/base/input_error.h"
#include "reference/mesh/guards/ply_header.h"
#include "reference/mesh/guards/spelling.h"

namespace gnomon {
namespace {

std::string DescriptionOf(const PlyElement& element) {
  return fmt::format("an element \"{:.40}\"", element.name);
}

double OriginOf(const PlyProperty& property, const Vec3d& origin) {
  return property.axis ? std::array{origin.x, origin.y, origin.z}[*property.axis] : 0;
}

// Whether the coordinates may be finer than floats, and have room for any value.
bool CanMoveOrigin(const PlyHeader& header) {
  for (const PlyElement& element : header.elements) {
    for (const PlyProperty& property : element.properties) {
      if (!property.axis) continue;
      if (header.format == "ascii" ? property.type.is_whole : property.type.bytes != 8)
        return false;
    }
  }
  return true;
}

// assimp stops within a whole number that is spelt "1.0", and misreads the rest of the line. A
// scanner's unused vertices may be NaN.
std::string ValueText(const PlyProperty& property, const LineReader& lines, std::size_t word,
                      const Vec3d& origin) {
  if (property.type.is_whole) return std::to_string(lines.WholeNumber(word));
  if (!std::isfinite(lines.FloatOrNan(word))) return "nan";
  return NumberText(lines, word, OriginOf(property, origin));
}

void AppendText(const PlyElement& element, LineReader& lines, GuardedFile& ply) {
  const std::string description = DescriptionOf(element);
  for (std::size_t i = 0; i < element.count; ++i) {
    lines.Require(description);
    std::size_t word = 0;
    for (const PlyProperty& property : element.properties) {
      std::int64_t values = 1;
      if (property.length) {
        values = lines.WholeNumber(word++);
        if (values < 0) lines.Fail("a list's length is negative");
        ply.bytes.append(std::to_string(values)) += ' ';
      }
      for (; values > 0; --values) {
        ply.bytes.append(ValueText(property, lines, word++, ply.origin)) += ' ';
      }
    }
    ply.bytes += '\n';
  }
}

void SubtractFromDouble(double origin, bool big_endian, std::span<char> bytes) {
  const auto value = std::bit_cast<double>(UnsignedOf({bytes.data(), bytes.size()}, big_endian));
  const auto bits = std::bit_cast<std::uint64_t>(value - origin);
  for (std::size_t i = 0; i < 8; ++i)
    bytes[big_endian ? 7 - i : i] = static_cast<char>(bits >> 8 * i);
}

// Returns the data after the element. assimp reads stale bytes beyond the end of a binary file.
std::span<char> CleanBinary(const PlyElement& element, bool big_endian, const Vec3d& origin,
                            std::span<char> data) {
  const auto take = [&](std::size_t values, const PlyType& type) {
    if (values > data.size() / type.bytes) {
      throw InputError(fmt::format("the file is cut short: {} is missing", DescriptionOf(element)));
    }
    return std::exchange(data, data.subspan(values * type.bytes)).first(values * type.bytes);
  };
  for (std::size_t i = 0; i < element.count && !element.properties.empty(); ++i) {
    for (const PlyProperty& property : element.properties) {
      std::size_t values = 1;
      if (property.length) {
        const std::span<char> length = take(1, *property.length);
        values = UnsignedOf({length.data(), length.size()}, big_endian);
      }
      const std::span<char> bytes = take(values, property.type);
      const double from = OriginOf(property, origin);
      if (from != 0) SubtractFromDouble(from, big_endian, bytes);
    }
  }
  return data;
}

}  // namespace

GuardedFile CleanPly(std::string_view bytes, const Vec3d& origin) {
  LineReader lines(bytes);
  const PlyHeader header = ReadPlyHeader(lines);
  GuardedFile ply{".ply", header.text, CanMoveOrigin(header) ? origin : Vec3d{}};
  if (header.format == "ascii") {
    for (const PlyElement& element : header.elements) AppendText(element, lines, ply);
    if (lines.Next()) lines.Fail("the file holds more than its header counts");
    return ply;
  }
  // After the header assimp drops one line feed, which must not be the first byte of the data.
  ply.bytes.insert(ply.bytes.size() - 1, "\r").append(lines.rest());
  std::span<char> data = std::span(ply.bytes).last(lines.rest().size());
  for (const PlyElement& element : header.elements) {
    data = CleanBinary(element, header.format == "binary_big_endian", ply.origin, data);
  }
  return ply;
}

}  // namespace gnomon
