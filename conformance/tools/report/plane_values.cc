#include "conformance/tools/report/plane_values.h"

#include <fmt/format.h>
#include <lodepng.h>

#include <bit>
#include <stdexcept>
#include <vector>

namespace gnomon {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class Pixel>
std::span<const unsigned char> BytesOf(const Image<Pixel>& image) {
  return {reinterpret_cast<const unsigned char*>(image.pixels.data()),
          image.pixels.size() * sizeof(Pixel)};
}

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

}  // namespace

std::span<const unsigned char> PlaneBytes(const CapturedPlanes& planes, Plane plane) {
  if (plane == Plane::kStencil) return BytesOf(planes.stencil);
  return plane == Plane::kDepth ? BytesOf(planes.depth) : BytesOf(planes.color);
}

std::string ValuesScript(const Finding& finding, const CapturedPlanes& expected,
                         const CapturedPlanes& actual) {
  const auto wanted = PlaneBytes(expected, finding.plane);
  const auto got = PlaneBytes(actual, finding.plane);
  const auto marks = BytesOf(finding.marks);
  const std::size_t stride = wanted.size() / marks.size();

  // Differences are mostly zero: each expected pixel's from the one before, then the device's.
  std::vector<unsigned char> bytes(2 * wanted.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    bytes[i] = wanted[i] - (i < stride ? 0 : wanted[i - stride]);
    bytes[wanted.size() + i] = got[i] - wanted[i];
  }
  bytes.insert(bytes.end(), marks.begin(), marks.end());

  std::vector<unsigned char> packed;
  if (const unsigned error = lodepng::compress(packed, bytes)) {
    throw std::runtime_error(fmt::format("cannot compress a plane: {}", lodepng_error_text(error)));
  }
  return fmt::format("document.currentScript.dataset.values = \"{}\";\n", Base64(packed));
}

}  // namespace gnomon
