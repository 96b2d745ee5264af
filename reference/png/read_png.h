#pragma once

#include <filesystem>

#include "reference/frame/frame.h"
#include "reference/frame/image.h"

namespace gnomon {

// Takes any colour type and bit depth, and applies no gamma. Pixel is Rgba8 or std::uint8_t. Throws
// InputError with the path and the cause.
template <class Pixel>
Image<Pixel> ReadPng(const std::filesystem::path& path, int max_side = kMaxImageSize);

}  // namespace gnomon
