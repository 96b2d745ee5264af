#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "reference/frame/image.h"

namespace gnomon {

// The bytes of an 8-bit RGBA or an 8-bit grey PNG file, never one with a palette or fewer bits, so
// that any reader gets the raw values.
std::string EncodePng(const Image<Rgba8>& image);
std::string EncodePng(const Image<std::uint8_t>& image);

// Pixel is Rgba8 or std::uint8_t. Throws InputError with the path and the cause.
template <class Pixel>
Image<Pixel> ReadPng(const std::filesystem::path& path);

}  // namespace gnomon
