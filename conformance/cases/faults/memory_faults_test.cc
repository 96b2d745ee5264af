// Each fault with a memory, on the shortest history that shows it and on one that just misses.
#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "conformance/cases/faults/fault.h"
#include "reference/lattice/builder.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

// Of one pixel. Depth is rounded to sixteenths.
struct Shown {
  Rgba8 color{0, 0, 0, 0};
  long depth = 16;
  int stencil = 0;
  friend bool operator==(const Shown&, const Shown&) = default;
};

constexpr Rgba8 kRedPixel{255, 0, 0, 0};
constexpr Rgba8 kGreenPixel{0, 255, 0, 0};

// The script follows an opening clear, and is told whether to take the step that the fault needs.
// The pixel is the last of the first block, of two.
void ExpectOnlyAfterItsHistory(const char* fault, const Shown& sound, const Shown& faulty,
                               const std::function<void(FrameBuilder&, bool)>& script) {
  const auto build = [&](bool strikes) {
    FrameBuilder b(16, 8);
    b.Add(Clear{.color = Float4{}, .depth = 1, .stencil = 0});
    b.state.depth.test = true;
    b.state.color = {1, 0, 0, 0};
    script(b, strikes);
    return b.Finish();
  };
  const auto shown = [](const Frame& frame) {
    const CapturedPlanes planes = Rasterize(frame).back();
    return Shown{planes.color.at(7, 7),
                 std::lround(16 * DepthValue(planes.depth.at(7, 7), DepthFormat::kD24S8)),
                 planes.stencil.at(7, 7)};
  };
  const auto rewrite = FaultNamed(fault).rewrite;
  EXPECT_TRUE(shown(build(true)) == sound) << fault;
  EXPECT_TRUE(shown(rewrite(build(true))) == faulty) << fault;
  EXPECT_TRUE(Rasterize(rewrite(build(false))) == Rasterize(build(false))) << fault;
}

void DepthQuad(FrameBuilder& b, Compare compare, float z) {
  b.state.depth.compare = compare;
  b.Quad(b.bounds(), z);
}

TEST(MemoryFaults, OfCoarseDepthCullOnlyOnceItIsMisled) {
  ExpectOnlyAfterItsHistory("F61", {kRedPixel, 8}, {kRedPixel, 4},
                            [](FrameBuilder& b, bool strikes) {
                              b.Quad({4, 0, 12, 8}, 0.25F);
                              if (strikes) DepthQuad(b, Compare::kEqual, 0.25F);
                              DepthQuad(b, Compare::kGreater, 0.5F);
                            });
  ExpectOnlyAfterItsHistory("F62", {kRedPixel, 8}, {kRedPixel, 12},
                            [](FrameBuilder& b, bool strikes) {
                              b.Quad({0, 0, 8, strikes ? 8 : 7}, 0.25F);
                              DepthQuad(b, Compare::kAlways, 0.75F);
                              DepthQuad(b, Compare::kLess, 0.5F);
                            });
  ExpectOnlyAfterItsHistory("F63", {{255, 255, 0, 0}, 8}, {kGreenPixel, 8},
                            [](FrameBuilder& b, bool strikes) {
                              b.Quad(b.bounds(), 0.75F);
                              if (!strikes) b.Add(BreakPass{});
                              b.state.blend = Blend::kAdd;
                              b.state.color = {0, 1, 0, 0};
                              b.Quad(b.bounds(), 0.5F);
                            });
}

TEST(MemoryFaults, OfStateNeedTheDrawsBefore) {
  ExpectOnlyAfterItsHistory(
      "F64", {kRedPixel, 16, 1}, {kRedPixel, 16, 2}, [](FrameBuilder& b, bool strikes) {
        b.state.depth.test = false;
        const StencilFace counts{.on_pass = StencilOp::kIncrementWrap};
        b.state.stencil = {.test = true, .two_sided = true, .front = counts, .back = counts};
        b.Quad(b.bounds());
        b.state.stencil.test = false;
        if (strikes) b.Quad(b.bounds());
        b.state.stencil = {.test = true, .two_sided = true, .back = counts};
        b.Quad(b.bounds());
      });
  ExpectOnlyAfterItsHistory("F70", {kRedPixel, 12}, {kRedPixel, 8},
                            [](FrameBuilder& b, bool strikes) {
                              if (strikes) b.Quad(b.bounds(), 0.75F);
                              b.state.alpha.compare = Compare::kNever;
                              b.Quad(b.bounds(), 0.5F);
                            });
}

TEST(MemoryFaults, OfClearsNeedTheirPlaceInThePass) {
  ExpectOnlyAfterItsHistory("F65", {.depth = 8}, {}, [](FrameBuilder& b, bool strikes) {
    if (!strikes) b.Quad(b.bounds(), 0.25F);
    b.Add(Clear{.depth = 0.5F});
  });
  ExpectOnlyAfterItsHistory("F66", {}, {.stencil = 3}, [](FrameBuilder& b, bool strikes) {
    b.Add(Clear{.stencil = 3, .rect = Rect{0, 0, 8, 8}});
    b.Add(Clear{.stencil = strikes ? 0 : 1});
  });
  ExpectOnlyAfterItsHistory("F67", {}, {.depth = 8}, [](FrameBuilder& b, bool strikes) {
    if (strikes) b.Add(BreakPass{});
    b.Add(Clear{.depth = 0.5F, .rect = Rect{0, 0, 2, 2}});
  });
  ExpectOnlyAfterItsHistory("F71", {kRedPixel, 4}, {.depth = 4}, [](FrameBuilder& b, bool strikes) {
    b.state.depth.write = !strikes;
    b.Quad(b.bounds(), 0.5F);
    b.Add(Clear{.depth = 0.25F});
  });
}

TEST(MemoryFaults, OfLoadsAndStoresNeedAnAspectThatLooksIdle) {
  ExpectOnlyAfterItsHistory("F68", {.stencil = 3}, {.depth = 0, .stencil = 3},
                            [](FrameBuilder& b, bool strikes) {
                              b.Add(BreakPass{});
                              b.Add(Clear{.stencil = 3});
                              if (!strikes) b.Quad({0, 0, 1, 1});
                            });
  ExpectOnlyAfterItsHistory("F69", {.stencil = 1}, {}, [](FrameBuilder& b, bool strikes) {
    if (strikes) b.Add(BreakPass{});
    b.state.stencil = {.test = true, .front = {.on_depth_fail = StencilOp::kIncrementWrap}};
    DepthQuad(b, Compare::kGreater, 0.5F);
  });
}

}  // namespace
}  // namespace gnomon
