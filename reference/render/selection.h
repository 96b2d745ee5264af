// An image of which object is seen at each pixel.
#pragma once

#include <cstdint>
#include <string>

#include "reference/frame/image.h"
#include "reference/render/no_stencil/selection_pass.h"

namespace gnomon {

// AddSelectionPass, as a frame of its own with one sample.
Frame SelectionFrame(Scene scene);

constexpr std::uint32_t ObjectNumberOf(const Rgba8& pixel) {
  return pixel[0] + 256U * pixel[1] + 65'536U * pixel[2];
}

// Such as `objects[1].children[0] "crate"`, or "background". Empty if no object has the number.
std::string DescribeObject(const Scene& scene, std::uint32_t number);

}  // namespace gnomon
