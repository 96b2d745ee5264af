#pragma once

#include <string>

#include "conformance/run/goldens/golden_folder.h"

namespace gnomon {

struct BeforeAndAfter {
  std::string summary{};  // Such as "12 of 4096 pixels moved".
  // From left to right: before, after, and the pixels that moved in red. Stencil is in false
  // colour.
  Image<Rgba8> picture{};
};

BeforeAndAfter Contrast(const ReplacedImage& image);

}  // namespace gnomon
