#include "conformance/run/goldens/png.h"

#include <fmt/format.h>
#include <lodepng.h>

#include <stdexcept>
#include <vector>

namespace gnomon {
namespace {

template <class Pixel>
constexpr LodePNGColorType kColorType = sizeof(Pixel) == 1 ? LCT_GREY : LCT_RGBA;

template <class Pixel>
std::string Encode(const Image<Pixel>& image) {
  lodepng::State state;
  state.encoder.auto_convert = 0;
  state.info_raw.colortype = kColorType<Pixel>;
  state.info_png.color.colortype = kColorType<Pixel>;
  std::vector<unsigned char> bytes;
  const auto* pixels = reinterpret_cast<const unsigned char*>(image.pixels.data());
  if (const unsigned error = lodepng::encode(bytes, pixels, image.width, image.height, state)) {
    throw std::runtime_error(fmt::format("cannot encode a PNG: {}", lodepng_error_text(error)));
  }
  return {bytes.begin(), bytes.end()};
}

}  // namespace

std::string EncodePng(const Image<Rgba8>& image) { return Encode(image); }
std::string EncodePng(const Image<std::uint8_t>& image) { return Encode(image); }

}  // namespace gnomon
