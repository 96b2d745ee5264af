#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <atomic>

#include "reference/frame/shader_table.h"
#include "reference/lattice/builder.h"
#include "reference/lattice/random.h"
#include "reference/lattice/test_support/random_frame.h"
#include "reference/raster/rasterizer.h"
#include "reference/raster/test_support.h"

namespace gnomon {
namespace {

RC_GTEST_PROP(Tuned, EqualsPlainOnRandomFrames, (std::uint64_t seed, bool wild)) {
  RC_ASSERT(TunedEqualsPlainEverywhere(
      RandomFrame(seed, wild ? RandomGeometry::kWild : RandomGeometry::kLattice, OracleProfile())));
}

TEST(Tuned, KeepsTheOrderOfADrawOfSeveralBatches) {
  Random random(1);
  Corners corners;
  for (int i = 0; i < 17'000; ++i) {
    const Corner at{random.Real(0, 64), random.Real(0, 96), random.Real(0, 1)};
    corners.insert(corners.end(),
                   {at, {at.x + 2, at.y + random.Real(-3, 3), at.z}, {at.x, at.y + 2}});
  }
  FrameBuilder builder(64, 96);
  builder.state.color_mask = ColorMask::kNone;
  builder.state.depth.test = true;
  builder.state.stencil = {
      .test = true,
      .front = {.on_depth_fail = StencilOp::kInvert, .on_pass = StencilOp::kIncrementSaturate}};
  builder.Triangles(corners);
  EXPECT_TRUE(TunedEqualsPlainEverywhere(builder.Finish()));
}

// Triangles of a few pixels or less, with corners that often lie on centres or in one row.
TEST(Tuned, KeepsEveryTinyTriangleThatCoversACenter) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    FrameBuilder builder(64, 64);
    builder.frame().target.depth_format = random.Pick(kUsualFormats);
    builder.state.shader = random.Pick({Shader::kFlat, Shader::kGouraud});
    builder.state.blend = random.Any<Blend>();
    builder.state.cull = random.Any<CullMode>();
    builder.state.depth = {.test = true, .compare = Compare::kAlways};
    builder.state.stencil = {.test = true, .front = {.on_pass = StencilOp::kIncrementWrap}};
    const auto quarters = [&](int least, int greatest) {
      return static_cast<float>(random.Int(least, greatest)) / 4;
    };
    Corners corners;
    for (int i = 0; i < 700; ++i) {
      const Corner at{quarters(-8, 264), quarters(-8, 264)};
      for (int corner = 0; corner < 3; ++corner) {
        corners.push_back({at.x + quarters(-7, 7),
                           at.y + quarters(-7, 7),
                           random.Real(0, 1),
                           random.Pick({0.5F, 1.0F, 4.0F}),
                           {random.Real(0, 1), quarters(0, 4), 0.5F, random.Real(0, 1)}});
      }
    }
    builder.Triangles(corners);
    EXPECT_TRUE(TunedEqualsPlainEverywhere(builder.Finish())) << "seed " << seed;
  }
}

// A few triangles about one depth, in the target or a little beyond it.
Corners TrianglesNear(float z, const Rect& bounds, Random& random) {
  const float slope = random.Pick({0.0F, 1e-7F, 0.01F, 0.4F});
  Corners corners(3UL * random.Int(1, 4));
  for (Corner& corner : corners) {
    corner = {random.Real(-20, static_cast<float>(bounds.width) + 20),
              random.Real(-20, static_cast<float>(bounds.height) + 20),
              z + random.Real(-slope, slope)};
  }
  return corners;
}

// Rows lie before, behind, across and exactly at the stored depths, which change between counts.
TEST(Tuned, CountsWholeRowsAsItCountsTheirFragments) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    FrameBuilder builder{random.Int(60, 200), random.Int(20, 70)};
    builder.frame().target.depth_format = random.Pick(kUsualFormats);
    builder.state.color_mask = ColorMask::kNone;
    const auto op = [&] {
      return random.Pick({StencilOp::kKeep, StencilOp::kIncrementWrap, StencilOp::kDecrementWrap});
    };
    for (int step = 0; step < 12; ++step) {
      const float z = random.Pick({0.25F, 0.5F, 0.625F, 1.0F});
      if (random.OneIn(6)) builder.Add(Clear{.depth = z});
      builder.state.depth = {true, random.Any<Compare>(), random.OneIn(4), random.OneIn(2)};
      builder.state.stencil = {true,
                               true,
                               {.on_depth_fail = op(), .on_pass = op()},
                               {.on_depth_fail = op(), .on_pass = op()}};
      builder.Triangles(TrianglesNear(z, builder.bounds(), random));
    }
    EXPECT_TRUE(TunedEqualsPlainEverywhere(builder.Finish())) << "seed " << seed;
  }
}

TEST(Tuned, ExecuteHasShadedWhenItReturnsAndSubmitWhenFinishDoes) {
  std::atomic<int> calls = 0;
  ShaderTable shaders;
  shaders.Register("counted", {.shade = [&](const ShaderInput& input) {
                     ++calls;
                     return input.color;
                   }});
  FrameBuilder builder(8, 8);
  Draw draw = builder.Store(QuadCorners(builder.bounds()));
  draw.shader = ShaderCall{.name = "counted"};
  builder.Add(draw);
  const Frame frame = builder.frame();
  Rasterizer rasterizer(frame, {.shaders = &shaders});

  for (const Command& command : frame.commands) rasterizer.Execute(command);
  EXPECT_EQ(calls, 64);
  rasterizer.Submit(draw);
  rasterizer.Finish();
  EXPECT_EQ(calls, 128);
}

TEST(Tuned, FindsExactSpansAtTheLargestCoordinates) {
  Random random(2);
  for (const auto& [width, height] : {std::pair{kMaxImageSize, 2}, {2, kMaxImageSize}}) {
    FrameBuilder builder(width, height);
    builder.state.color_mask = ColorMask::kNone;
    builder.state.stencil = {.test = true, .front = {.on_pass = StencilOp::kIncrementWrap}};
    // Corners on pixel centres, out to the guard band, so that many edges meet centres exactly.
    Corners corners(3 * 8UL);
    for (Corner& corner : corners) {
      corner = {static_cast<float>(random.Int(-width, 2 * width)) + 0.5F,
                static_cast<float>(random.Int(-height, 2 * height)) + 0.5F};
    }
    builder.Triangles(corners);
    EXPECT_TRUE(TunedEqualsPlainEverywhere(builder.Finish({.stencil = true})));
  }
}

// A torus's connectivity on random points: closed, however it cuts itself. Its corners may lie far
// outside the view or behind the eye, but no point of it in view is cut by near or far.
RC_GTEST_PROP(Counts, AClosedMeshLeavesZero, (std::uint64_t seed, bool in_front)) {
  Random random(seed);
  constexpr int kSide = 4;
  FrameBuilder builder{random.Int(1, 80), random.Int(1, 80)};
  std::vector<Float4> points(std::size_t{kSide} * kSide);
  for (Float4& point : points) {
    const float spread = random.Pick({0.001F, 1.0F, 3.0F, 1000.0F});
    const float w = random.Pick({1.0F, random.Real(0.1F, 5), in_front ? 0.001F : -1.0F});
    point = {random.Real(-spread, spread), random.Real(-spread, spread), 0.5F * w, w};
  }
  std::vector<float> floats;
  for (int cell = 0; cell < kSide * kSide; ++cell) {
    for (const auto& [right, down] : {std::pair{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}) {
      const Float4& point = points[(cell + right) % kSide + (cell / kSide + down) % kSide * kSide];
      floats.insert(floats.end(), point.begin(), point.end());
    }
  }
  builder.Add(Clear{.stencil = 0});
  builder.state.layout = {};
  builder.state.color_mask = ColorMask::kNone;
  builder.state.stencil = {
      true, true, {.on_pass = StencilOp::kIncrementWrap}, {.on_pass = StencilOp::kDecrementWrap}};
  builder.Add(builder.Store(floats));
  const auto counts = Rasterize(builder.Finish()).back().stencil.pixels;
  // With corners behind the eye, the surface may enclose the eye; every ray then counts alike.
  const std::uint8_t expected = in_front ? 0 : counts[0];
  RC_ASSERT(std::ranges::count(counts, expected) == std::ssize(counts));
}

}  // namespace
}  // namespace gnomon
