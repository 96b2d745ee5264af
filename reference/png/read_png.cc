#include "reference/png/read_png.h"

#include <fmt/format.h>
#include <lodepng.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "reference/base/files.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

// Eight bytes for a 16-bit pixel, one for its share of the rows' filters, and room for metadata.
std::size_t MostBytes(std::size_t width, std::size_t height) {
  return 9 * width * height + (std::size_t{16} << 20);
}

}  // namespace

template <class Pixel>
Image<Pixel> ReadPng(const std::filesystem::path& path, int max_side) {
  const auto fail = [&](const std::string& cause) {
    throw InputError(fmt::format("{}: {}", path.string(), cause));
  };
  const auto check = [&](unsigned error) {
    if (error != 0) fail(fmt::format("damaged PNG: {}", lodepng_error_text(error)));
  };
  const std::string file = ReadFile(path, {"a PNG file", MostBytes(max_side, max_side) >> 20});
  if (file.empty()) fail("the file is empty");
  const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());

  lodepng::State state;
  state.info_raw.colortype = sizeof(Pixel) == 1 ? LCT_GREY : LCT_RGBA;
  state.decoder.read_text_chunks = 0;
  unsigned width = 0;
  unsigned height = 0;
  check(lodepng_inspect(&width, &height, &state, bytes, file.size()));
  if (std::cmp_greater(std::max(width, height), max_side)) {
    fail(fmt::format("the image is {}x{}, and the limit is {} a side", width, height, max_side));
  }
  state.decoder.zlibsettings.max_output_size = MostBytes(width, height);
  std::vector<unsigned char> pixels;
  check(lodepng::decode(pixels, width, height, state, bytes, file.size()));
  auto image = Image<Pixel>::Filled(static_cast<int>(width), static_cast<int>(height));
  std::memcpy(image.pixels.data(), pixels.data(), pixels.size());
  return image;
}

template Image<Rgba8> ReadPng(const std::filesystem::path& path, int max_side);
template Image<std::uint8_t> ReadPng(const std::filesystem::path& path, int max_side);

}  // namespace gnomon
