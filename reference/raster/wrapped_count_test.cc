#include "reference/raster/wrapped_count.h"

#include <gtest/gtest.h>

#include "reference/lattice/builder.h"

namespace gnomon {
namespace {

// Counts `layers` on depth failure at pixel (2, 1), the only one with something in front of them.
Frame Layers(int layers, std::uint8_t start) {
  FrameBuilder builder(4, 4);
  builder.Add(Clear{.depth = 1, .stencil = start});
  builder.state.depth.test = true;
  builder.Quad({2, 1, 1, 1}, 0.25F);
  builder.state.depth.write = false;
  builder.state.color_mask = ColorMask::kNone;
  builder.state.stencil = {.test = true, .front = {.on_depth_fail = StencilOp::kIncrementWrap}};
  for (int i = 0; i < layers; ++i) builder.Quad(builder.bounds());
  return builder.Finish();
}

TEST(WrappedCount, IsFoundOnlyWhereEightBitsWouldShowZero) {
  EXPECT_FALSE(FindWrappedCount(Layers(255, 0)));
  EXPECT_FALSE(FindWrappedCount(Layers(257, 0)));
  const auto wrapped = FindWrappedCount(Layers(250, 6));
  ASSERT_TRUE(wrapped);
  EXPECT_EQ(std::tie(wrapped->capture, wrapped->x, wrapped->y, wrapped->count),
            std::tuple("end", 2, 1, 256));
}

}  // namespace
}  // namespace gnomon
