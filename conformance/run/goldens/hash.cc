#include "conformance/run/goldens/hash.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>

namespace gnomon {
namespace {

std::string Hash(const void* bytes, std::size_t size, std::uint64_t seed) {
  return fmt::format("{:016x}", XXH3_64bits_withSeed(bytes, size, seed));
}

template <class Pixel>
std::string HashImage(const Image<Pixel>& image) {
  return Hash(image.pixels.data(), image.pixels.size() * sizeof(Pixel), image.width);
}

Rgba8 LittleEndian(StoredDepth depth) {
  return {static_cast<std::uint8_t>(depth), static_cast<std::uint8_t>(depth >> 8),
          static_cast<std::uint8_t>(depth >> 16), static_cast<std::uint8_t>(depth >> 24)};
}

}  // namespace

std::string HashBytes(std::string_view bytes) { return Hash(bytes.data(), bytes.size(), 0); }

std::string HashPixels(const Image<Rgba8>& image) { return HashImage(image); }
std::string HashPixels(const Image<std::uint8_t>& image) { return HashImage(image); }

std::string HashPixels(const Image<StoredDepth>& image) {
  if constexpr (std::endian::native == std::endian::little) return HashImage(image);
  auto bytes = Image<Rgba8>::Filled(image.width, image.height);
  std::ranges::transform(image.pixels, bytes.pixels.begin(), LittleEndian);
  return HashImage(bytes);
}

}  // namespace gnomon
