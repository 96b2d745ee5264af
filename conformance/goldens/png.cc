#include "conformance/goldens/png.h"

#include <fmt/format.h>
#include <lodepng.h>

#include <cstring>
#include <stdexcept>
#include <vector>

#include "reference/base/files.h"
#include "reference/base/input_error.h"
#include "reference/frame/frame.h"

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

template <class Pixel>
Image<Pixel> ReadPng(const std::filesystem::path& path) {
  const std::string file = ReadFile(path);
  const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
  const auto check = [&](unsigned error) {
    if (error == 0) return;
    throw InputError(fmt::format("{}: damaged PNG: {}", path.string(), lodepng_error_text(error)));
  };

  lodepng::State state;
  state.info_raw.colortype = kColorType<Pixel>;
  unsigned width = 0;
  unsigned height = 0;
  check(lodepng_inspect(&width, &height, &state, bytes, file.size()));
  if (std::max(width, height) > unsigned{kMaxImageSize}) {
    throw InputError(fmt::format("{}: the image is {}x{}, and the limit is {} a side",
                                 path.string(), width, height, kMaxImageSize));
  }
  std::vector<unsigned char> pixels;
  check(lodepng::decode(pixels, width, height, state, bytes, file.size()));
  auto image = Image<Pixel>::Filled(static_cast<int>(width), static_cast<int>(height));
  std::memcpy(image.pixels.data(), pixels.data(), pixels.size());
  return image;
}

template Image<Rgba8> ReadPng(const std::filesystem::path& path);
template Image<std::uint8_t> ReadPng(const std::filesystem::path& path);

}  // namespace gnomon
