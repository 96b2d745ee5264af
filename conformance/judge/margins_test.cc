#include <gtest/gtest.h>

#include "conformance/judge/judge.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

// Whether a clear that ignores its rectangle fails, beside a triangle that passes near the eye.
bool WrongClearFails(float distance, const State& state) {
  const float y = -distance;
  const Frame frame{
      .target = {64, 64},
      .buffers = {{std::vector{-1.1F, y, 0.3F, 1.3F, 1.2F, y, 0.3F, 1.1F, 0.1F, y, -1.5F, -1.2F}}},
      .commands = {Clear{.depth = 1, .stencil = 0}, Clear{.stencil = 7, .rect = Rect{0, 0, 8, 8}},
                   SetState{state}, Draw{.count = 3}, Capture{"end", {.stencil = true}}}};
  Frame broken = frame;
  std::get<Clear>(broken.commands[1]).rect.reset();
  return Judge(frame, OracleProfile(), Rasterize(broken)).Fails();
}

TEST(Margins, OfATriangleNearTheEyeDoNotExcuseTheWholeImage) {
  EXPECT_TRUE(WrongClearFails(0.01F, {.depth = {.test = true, .clamp = true}}));
}

TEST(Margins, OfADrawOfColourAloneExcuseNoStencilValue) {
  EXPECT_TRUE(WrongClearFails(1e-9F, {.depth = {.clamp = true}}));
}

TEST(Margins, OfATriangleThroughTheEyeExcuseOnlyWhatItCouldCount) {
  EXPECT_TRUE(WrongClearFails(
      1e-9F, {.depth = {.clamp = true},
              .stencil = {.test = true, .front = {.on_pass = StencilOp::kIncrementWrap}}}));
}

}  // namespace
}  // namespace gnomon
