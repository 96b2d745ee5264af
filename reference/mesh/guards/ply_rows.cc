#include "reference/mesh/guards/ply_rows.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>

#include "reference/base/input_error.h"
#include "reference/mesh/guards/guards.h"

namespace gnomon {
namespace {

std::string CutShort(const PlyElement& element) {
  return fmt::format("the file is cut short: an element \"{:.40}\" is missing", element.name);
}

double OriginOf(const PlyProperty& property, const Vec3d& origin) {
  return property.axis ? std::array{origin.x, origin.y, origin.z}[*property.axis] : 0;
}

// assimp stops within a whole number that is spelt "1.0", and misreads the rest of the line. A
// scanner's unused vertices may be NaN.
std::string ValueText(const PlyProperty& property, const LineReader& lines, std::size_t word,
                      const Vec3d& origin) {
  if (property.type.is_whole) return std::to_string(lines.WholeNumber(word));
  if (!std::isfinite(lines.FloatOrNan(word))) return "nan";
  return NumberText(lines, word, OriginOf(property, origin));
}

std::uint32_t IndexOf(const PlyType& type, std::uint64_t bits) {
  if (type.is_whole) {
    const std::uint64_t sign =
        type.name.starts_with('u') ? 0 : std::uint64_t{1} << (8 * type.bytes - 1);
    return static_cast<std::uint32_t>((bits ^ sign) - sign);
  }
  const double index = type.bytes == 8
                           ? std::bit_cast<double>(bits)
                           : double{std::bit_cast<float>(static_cast<std::uint32_t>(bits))};
  if (std::trunc(index) != index || std::abs(index) >= 0x1p32) {
    throw InputError(fmt::format("expected a whole number for an index, found {}", index));
  }
  return static_cast<std::uint32_t>(static_cast<std::int64_t>(index));
}

}  // namespace

void ReadTextRow(const PlyElement& element, const Vec3d& origin, LineReader& lines, PlyRow& row) {
  if (!lines.Next()) lines.Fail(CutShort(element));
  std::size_t word = 0;
  for (const PlyProperty& property : element.properties) {
    std::int64_t values = 1;
    if (property.length) {
      values = lines.WholeNumber(word++);
      if (values < 0) lines.Fail("a list's length is negative");
      row.bytes.append(std::to_string(values)) += ' ';
    }
    for (; values > 0; --values, ++word) {
      row.bytes.append(ValueText(property, lines, word, origin)) += ' ';
      if (property.holds_corners)
        row.corners.push_back(static_cast<std::uint32_t>(lines.WholeNumber(word)));
    }
  }
  row.bytes += '\n';
}

void ReadBinaryRow(const PlyElement& element, const Vec3d& origin, bool big_endian,
                   std::string_view& data, PlyRow& row) {
  const auto take = [&](const PlyType& type, double from) {
    // assimp reads stale bytes beyond the end.
    if (data.size() < type.bytes) throw InputError(CutShort(element));
    std::uint64_t bits = UnsignedOf(data.substr(0, type.bytes), big_endian);
    data.remove_prefix(type.bytes);
    if (from != 0) bits = std::bit_cast<std::uint64_t>(std::bit_cast<double>(bits) - from);
    AppendUnsigned(bits, type.bytes, big_endian, row.bytes);
    return bits;
  };
  for (const PlyProperty& property : element.properties) {
    for (std::uint64_t values = property.length ? take(*property.length, 0) : 1; values > 0;
         --values) {
      const std::uint64_t bits = take(property.type, OriginOf(property, origin));
      if (property.holds_corners) row.corners.push_back(IndexOf(property.type, bits));
    }
  }
}

}  // namespace gnomon
