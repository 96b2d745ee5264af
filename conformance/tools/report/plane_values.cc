#include "conformance/tools/report/plane_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "conformance/run/goldens/png.h"
#include "conformance/tools/report/pictures.h"

namespace gnomon {
namespace {

using PackedBytes = std::vector<unsigned char>;
using RangeAllowance = std::array<std::uint32_t, 2>;
using SetAllowance = std::array<std::uint32_t, 8>;

// RFC 4648, without the padding, which atob does not need.
std::string Base64(std::span<const unsigned char> bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  unsigned pending = 0;
  int bits = 0;
  for (const unsigned char byte : bytes) {
    pending = pending << 8 | byte;
    for (bits += 8; bits >= 6; bits -= 6) text += kDigits[pending >> (bits - 6) & 63];
  }
  if (bits > 0) text += kDigits[pending << (6 - bits) & 63];
  return text;
}

PackedBytes PackedValues(const Finding& finding, const CapturedPlanes& expected,
                         const CapturedPlanes& actual) {
  const auto wanted = PlaneBytes(expected, finding.plane);
  const auto got = PlaneBytes(actual, finding.plane);
  const std::size_t stride = wanted.size() / finding.marks.pixels.size();
  PackedBytes bytes(2 * wanted.size() + finding.marks.pixels.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    bytes[i] = wanted[i] - (i < stride ? 0 : wanted[i - stride]);
    bytes[wanted.size() + i] = got[i] - wanted[i];
  }
  std::ranges::transform(finding.marks.pixels, &bytes[2 * wanted.size()],
                         [](PixelMark mark) { return static_cast<unsigned char>(mark); });
  return bytes;
}

RangeAllowance AllowanceOf(const DepthRange& range, StoredDepth expected) {
  return {expected - range.lo, range.hi - expected};
}

RangeAllowance AllowanceOf(const ColorRange& ranges, const Rgba8& expected) {
  RangeAllowance words{};
  for (unsigned c = 0; c < ranges.size(); ++c) {
    words[0] |= ((expected[c] - ranges[c].lo) & 255U) << (8 * c);
    words[1] |= ((ranges[c].hi - expected[c]) & 255U) << (8 * c);
  }
  return words;
}

SetAllowance AllowanceOf(const StencilSet& values, std::uint8_t expected) {
  SetAllowance words{};
  values.ForEach([&](std::uint8_t value) {
    const unsigned distance = (value - expected) & 255U;
    words[distance / 32] |= 1U << (distance % 32);
  });
  return words;
}

void AppendNumber(std::size_t number, int size, PackedBytes& bytes) {
  for (int i = 0; i < size; ++i) bytes.push_back(static_cast<unsigned char>(number >> (8 * i)));
}

template <class Pixel, class PermittedAt>
PackedBytes PackedAllowances(const Image<Pixel>& expected, const PermittedAt& permitted_at) {
  using Allowance = decltype(AllowanceOf(permitted_at(0, 0), Pixel{}));
  std::map<Allowance, std::uint32_t> number_of;
  auto last = number_of.end();  // Most pixels are like the one before.
  std::vector<std::uint32_t> numbers;
  numbers.reserve(expected.pixels.size());
  PackedBytes table;
  for (int y = 0; y < expected.height; ++y) {
    for (int x = 0; x < expected.width; ++x) {
      const Allowance allowance = AllowanceOf(permitted_at(x, y), expected.at(x, y));
      if (last == number_of.end() || last->first != allowance) {
        const auto [place, added] = number_of.try_emplace(allowance, number_of.size());
        last = place;
        for (std::size_t i = 0; added && i < allowance.size(); ++i)
          AppendNumber(allowance[i], 4, table);
      }
      numbers.push_back(last->second);
    }
  }
  int size = 1;
  while (size < 4 && number_of.size() > std::size_t{1} << (8 * size)) size *= 2;
  PackedBytes bytes;
  AppendNumber(number_of.size(), 4, bytes);
  bytes.insert(bytes.end(), table.begin(), table.end());
  for (const std::uint32_t number : numbers) AppendNumber(number, size, bytes);
  return bytes;
}

PackedBytes PackedPermitted(Plane plane, const CapturedPlanes& expected,
                            const PermittedPlanes& permitted) {
  if (plane == Plane::kStencil) {
    return PackedAllowances(expected.stencil,
                            [&](int x, int y) { return permitted.StencilAt(x, y); });
  }
  if (plane == Plane::kDepth) {
    return PackedAllowances(expected.depth, [&](int x, int y) { return permitted.depth.at(x, y); });
  }
  return PackedAllowances(expected.color, [&](int x, int y) { return permitted.color.at(x, y); });
}

std::string DatasetLine(std::string_view name, const PackedBytes& bytes) {
  return fmt::format("document.currentScript.dataset.{} = \"{}\";\n", name,
                     Base64(Compressed(bytes)));
}

}  // namespace

std::string ValuesScript(const Finding& finding, const Evidence& evidence) {
  const CapturedPlanes& expected = evidence.expected[finding.capture];
  return DatasetLine("values", PackedValues(finding, expected, evidence.actual[finding.capture])) +
         DatasetLine("permitted", PackedPermitted(finding.plane, expected,
                                                  evidence.permitted.at(finding.capture)));
}

}  // namespace gnomon
