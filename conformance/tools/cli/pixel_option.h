// An option that names a pixel as X,Y, from the top left. Each function throws InputError.
#pragma once

#include <string_view>

#include "reference/frame/frame.h"

namespace gnomon {

struct Pixel {
  int x = 0;
  int y = 0;
};

Pixel ParsePixel(std::string_view option, std::string_view text);

void RequireInside(std::string_view option, const Pixel& pixel, const Target& target);

}  // namespace gnomon
