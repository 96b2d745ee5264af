// An image of which object is seen at each pixel.
#pragma once

#include <cstdint>
#include <string>

#include "reference/frame/image.h"
#include "reference/render/pass.h"

namespace gnomon {

// Draws each object in the colour of its number, and captures that as "selection". Numbers count
// from 1 in the order of PlaceObjects, and 0 is the background. It spoils the whole target.
void AddSelectionPass(const PassContext& context);

// That pass, as a frame of its own.
Frame SelectionFrame(Scene scene);

constexpr std::uint32_t ObjectNumberOf(const Rgba8& pixel) {
  return pixel[0] + 256U * pixel[1] + 65'536U * pixel[2];
}

// Such as `objects[1].children[0] "crate"`, or "background". Empty if no object has the number.
std::string DescribeObject(const Scene& scene, std::uint32_t number);

}  // namespace gnomon
