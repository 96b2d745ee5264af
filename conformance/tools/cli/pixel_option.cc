#include "conformance/tools/cli/pixel_option.h"

#include <fmt/format.h>

#include <sstream>
#include <string>

#include "reference/base/input_error.h"

namespace gnomon {

Pixel ParsePixel(std::string_view option, std::string_view text) {
  std::istringstream stream{std::string(text)};
  Pixel pixel;
  char comma = 0;
  if (!(stream >> pixel.x >> comma >> pixel.y) || comma != ',' || !stream.eof()) {
    throw InputError(fmt::format("{}: must be X,Y, in whole pixels from the top left", option));
  }
  return pixel;
}

void RequireInside(std::string_view option, const Pixel& pixel, const Target& target) {
  if (pixel.x >= 0 && pixel.x < target.width && pixel.y >= 0 && pixel.y < target.height) return;
  throw InputError(fmt::format("{}: {},{} is outside the image, which is {} by {}", option, pixel.x,
                               pixel.y, target.width, target.height));
}

}  // namespace gnomon
