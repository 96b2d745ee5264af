// Hashes are 64-bit XXH3, written as 16 hexadecimal digits.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "reference/frame/captures.h"

namespace gnomon {

std::string HashBytes(std::string_view bytes);

// Seeded with the width, so that the same pixels in another shape differ.
std::string HashPixels(const Image<Rgba8>& image);
std::string HashPixels(const Image<std::uint8_t>& image);
std::string HashPixels(const Image<StoredDepth>& image);

}  // namespace gnomon
