#include "drivers/common/bit_planes.h"

#include <algorithm>

namespace gnomon {
namespace {

// A channel holds two bits, in steps so large that no rounding in the blender matters.
constexpr int kStep = 64;

}  // namespace

std::array<State, 8> BitPlaneStates(int vertex_buffer) {
  std::array<State, 8> states;
  for (int bit = 0; bit < 8; ++bit) {
    const auto mask = static_cast<std::uint8_t>(1 << bit);
    states[bit] = {
        .stencil = {.test = true,
                    .front = {.compare = Compare::kEqual, .reference = mask, .read_mask = mask}},
        .blend = Blend::kAdd,
        .vertex_buffer = vertex_buffer,
        .color = {}};
    states[bit].color[bit / 2] = static_cast<float>(kStep << (bit % 2)) / 255;
  }
  return states;
}

Image<std::uint8_t> StencilFromBitPlanes(const Image<Rgba8>& drawn) {
  auto stencil = Image<std::uint8_t>::Filled(drawn.width, drawn.height);
  std::ranges::transform(drawn.pixels, stencil.pixels.begin(), [](const Rgba8& color) {
    int value = 0;
    for (int channel = 0; channel < 4; ++channel) {
      value |= std::min((color[channel] + kStep / 2) / kStep, 3) << (2 * channel);
    }
    return static_cast<std::uint8_t>(value);
  });
  return stencil;
}

}  // namespace gnomon
