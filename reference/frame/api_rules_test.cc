#include "reference/frame/api_rules.h"

#include <gtest/gtest.h>

namespace gnomon {
namespace {

ClearExtent NativeExtent(Api api) {
  const State state{.depth = {.write = false},
                    .stencil = {.front = {.write_mask = 0x0f}, .back = {.write_mask = 0xf0}},
                    .viewport = Rect{0, 0, 4, 8},
                    .scissor_test = true,
                    .scissor = {2, 1, 5, 3},
                    .color_mask = ColorMask::kNone};
  return ExtentOf({.color = Float4{}, .depth = 1, .stencil = 0, .native = true}, state, {8, 8},
                  api);
}

TEST(NativeClear, ObeysWhatEachApiSaysItObeys) {
  EXPECT_EQ(NativeExtent(Api::kOpenGl), (ClearExtent{{2, 1, 5, 3}, ColorMask::kNone, false, 0x0f}));
  EXPECT_EQ(NativeExtent(Api::kDirect3d9), (ClearExtent{{2, 1, 2, 3}, ColorMask::kAll, true, 255}));
  EXPECT_EQ(NativeExtent(Api::kDirect3d11),
            (ClearExtent{{0, 0, 8, 8}, ColorMask::kAll, true, 255}));
  EXPECT_EQ(NativeExtent(Api::kVulkan), (ClearExtent{{0, 0, 8, 8}, ColorMask::kAll, true, 255}));
}

TEST(WideReference, IsClampedByOpenGlAndCutByDirect3d) {
  const StencilState stencil{.test = true, .front = {.reference = 0x181}};
  EXPECT_EQ(EffectiveFace(stencil, true, Api::kOpenGl).reference, 0xffU);
  EXPECT_EQ(EffectiveFace(stencil, true, Api::kDirect3d9).reference, 0x81U);
}

}  // namespace
}  // namespace gnomon
