#include "conformance/cases/lattice/case_list.h"

#include <utility>

namespace gnomon {

Rect Band(const FrameBuilder& b, int index, int height) {
  return {0, index * height, b.bounds().width, height};
}

Rect Cell(const FrameBuilder& b, int index, int side) {
  const int columns = b.bounds().width / side;
  return {index % columns * side, index / columns * side, side, side};
}

Corners BothWindings(const Rect& rect, float z) {
  const int half = rect.height / 2;
  return QuadCorners({rect.x, rect.y, rect.width, half}, z) +
         QuadCorners({rect.x, rect.y + half, rect.width, rect.height - half}, z,
                     Winding::kClockwise);
}

Corners Slope(const Rect& rect, float left_z, float right_z) {
  Corners corners = QuadCorners(rect, left_z);
  for (Corner& corner : corners) {
    if (corner.uv0[0] > 0) corner.z = right_z;
  }
  return corners;
}

Float4 Tint(int number) {
  const auto level = [&](int step, int levels) {
    return static_cast<float>(1 + (number * step) % levels) / 16;
  };
  return {level(4, 15), level(2, 5), level(7, 13), level(3, 11)};
}

void LayStencilRamp(FrameBuilder& b) {
  const State saved = std::exchange(b.state, {.layout = kBuilderLayout});
  b.state.color = {0, 0, 0, 1};
  for (int x = 0; x < 256; ++x) {
    b.state.stencil = Stamp(x);
    b.Quad({x, 0, 1, b.bounds().height});
  }
  b.state = saved;
}

void LayPatches(FrameBuilder& b) {
  const State saved = std::exchange(b.state, {.depth = kWriteDepth, .layout = kBuilderLayout});
  const auto [x, y, width, height] = b.bounds();
  const std::array<Rect, 4> patches{{{0, 0, width, height},
                                     {width / 2, 0, width - width / 2, height},
                                     {0, height / 4, width, height / 4},
                                     {width / 8, height / 8, width / 4, height * 3 / 4}}};
  constexpr std::array kDepths{0.25F, 0.75F, 0.5F, 0.875F};
  constexpr std::array kStamped{0x33U, 0xccU, 0x69U, 0xf6U};
  for (int i = 0; i < 4; ++i) {
    b.state.color = Tint(i);
    b.state.stencil = Stamp(kStamped[i]);
    b.Quad(patches[i], kDepths[i]);
  }
  b.state = saved;
}

void RevealDepth(FrameBuilder& b) {
  const State saved = std::exchange(b.state, {.depth = kTestDepth,
                                              .blend = Blend::kAdd,
                                              .layout = kBuilderLayout,
                                              .color = {0, 1.0F / 16, 0, 0}});
  Corners layers;
  for (int i = 0; i < 8; ++i) {
    layers = layers + QuadCorners(b.bounds(), static_cast<float>(2 * i + 1) / 16);
  }
  b.Triangles(layers);
  b.state = saved;
}

}  // namespace gnomon
