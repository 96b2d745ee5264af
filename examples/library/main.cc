// Draws a box's shadow with the oracle, and checks its area against similar triangles.
#include <algorithm>
#include <exception>
#include <iostream>

#include "reference/raster/rasterizer.h"
#include "reference/render/render.h"
#include "reference/scene/scene_reader.h"

namespace {

// From 8 above the floor, the camera sees 16 by 16 of it: 8 pixels to the unit.
constexpr const char* kScene = R"({
  "size": [128, 128],
  "camera": {"position": [0, 8, 0], "look_at": [0, 0, 0], "up": [0, 0, -1], "fov": 90},
  "lights": [{"type": "point", "position": [0, 5, 0]}],
  "objects": [
    {"shape": "sheet", "scale": [20, 1, 20], "casts_shadow": false},
    {"shape": "box", "translate": [0, 3.5, 0]}
  ]
})";

// The box's top is 1 wide and 4 up, a fifth of the way from the light to the floor, so its shadow
// is 5 wide: 40 pixels. It is halfway from the camera, so it hides 2 of those 5: 16 pixels.
constexpr int kExpectedPixels = 40 * 40 - 16 * 16;

}  // namespace

int main() try {
  const gnomon::Scene scene = gnomon::ParseScene(kScene, ".");
  const gnomon::Captures captures = gnomon::Rasterize(gnomon::RenderFrame(scene));
  const auto first_light = std::ranges::find(captures, "stencil-0", &gnomon::CapturedPlanes::name);
  const auto shadowed =
      std::ranges::count_if(first_light->stencil.pixels, [](int count) { return count != 0; });
  std::cout << shadowed << " pixels are in shadow; geometry gives " << kExpectedPixels << '\n';
  return shadowed == kExpectedPixels ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
