#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "reference/frame/image.h"
#include "reference/png/read_png.h"

namespace gnomon {

// A zlib stream (RFC 1950).
std::vector<unsigned char> Compressed(std::span<const unsigned char> bytes);

// The bytes of an 8-bit RGBA or an 8-bit grey PNG file, never one with a palette or fewer bits, so
// that any reader gets the raw values.
std::string EncodePng(const Image<Rgba8>& image);
std::string EncodePng(const Image<std::uint8_t>& image);

}  // namespace gnomon
