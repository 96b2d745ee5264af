#include "conformance/run/goldens/png.h"

#include <fmt/format.h>
#include <lodepng.h>
#include <zlib.h>

#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <stdexcept>
#include <vector>

namespace gnomon {
namespace {

template <class Pixel>
constexpr LodePNGColorType kColorType = sizeof(Pixel) == 1 ? LCT_GREY : LCT_RGBA;

// LodePNG frees the result with std::free.
unsigned CompressForLodePng(unsigned char** packed, std::size_t* packed_size,
                            const unsigned char* bytes, std::size_t size,
                            const LodePNGCompressSettings* /*settings*/) {
  const std::vector<unsigned char> stream = Compressed({bytes, size});
  *packed = static_cast<unsigned char*>(std::malloc(stream.size()));
  if (*packed == nullptr) return 1;
  std::memcpy(*packed, stream.data(), stream.size());
  *packed_size = stream.size();
  return 0;
}

template <class Pixel>
std::string Encode(const Image<Pixel>& image) {
  lodepng::State state;
  state.encoder.auto_convert = 0;
  // On drawn pictures, the difference from the row above packs as well as a search for each row's
  // best filter, and zlib is several times as fast as LodePNG's own compressor.
  state.encoder.filter_strategy = LFS_TWO;
  state.encoder.zlibsettings.custom_zlib = CompressForLodePng;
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

std::vector<unsigned char> Compressed(std::span<const unsigned char> bytes) {
  constexpr int kLevel = 4;  // The default, 6, takes twice as long to save a seventh.
  uLongf size = compressBound(bytes.size());
  const auto room = std::make_unique_for_overwrite<unsigned char[]>(size);  // NOLINT(*-c-arrays)
  if (compress2(room.get(), &size, bytes.data(), bytes.size(), kLevel) != Z_OK)
    throw std::bad_alloc();
  return {room.get(), room.get() + size};
}

std::string EncodePng(const Image<Rgba8>& image) { return Encode(image); }
std::string EncodePng(const Image<std::uint8_t>& image) { return Encode(image); }

}  // namespace gnomon
