#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <string>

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

// A torus's connectivity on `side` by `side` points, with some triangles left out or drawn twice,
// and perhaps in no order.
std::vector<std::uint16_t> TorusIndices(int side, Random& random) {
  std::vector<std::array<int, 3>> triangles;
  for (int cell = 0; cell < side * side; ++cell) {
    const auto at = [&](int right, int down) {
      return (cell + right) % side + (cell / side + down) % side * side;
    };
    for (const auto& triangle :
         {std::array{at(0, 0), at(1, 0), at(1, 1)}, {at(0, 0), at(1, 1), at(0, 1)}}) {
      triangles.insert(triangles.end(), random.OneIn(8) ? random.Int(0, 2) : 1, triangle);
    }
  }
  const bool shuffled = random.OneIn(2);
  for (int i = 0; shuffled && i < std::ssize(triangles); ++i) {
    std::swap(triangles[i], triangles[random.Int(0, i)]);
  }
  std::vector<std::uint16_t> indices;
  for (const auto& triangle : triangles)
    indices.insert(indices.end(), triangle.begin(), triangle.end());
  return indices;
}

// A crumpled sheet about one depth. Some corners lie on pixel centres, and some far outside the
// view, at infinity or behind the eye.
void AddMesh(float z, FrameBuilder& builder, Random& random) {
  const int side = random.Pick({3, 4, 6, 10});
  const auto width = static_cast<float>(builder.bounds().width);
  const auto height = static_cast<float>(builder.bounds().height);
  const float cell = random.Pick({2.0F, 9.0F, 30.0F, 90.0F});
  const float relief = random.Pick({0.0F, 1e-7F, 0.02F, 0.3F, 1.0F});
  const Corner origin{random.Real(-20, width / 2), random.Real(-20, height / 2)};
  const bool on_centers = random.OneIn(2);
  Corners corners;
  for (int i = 0; i < side * side; ++i) {
    const auto place = [&](float from, int cells) {
      const float at = from + cell * (static_cast<float>(cells) + random.Real(-0.7F, 0.7F));
      return on_centers ? std::floor(at) + 0.5F : at;
    };
    corners.push_back(
        {place(origin.x, i % side), place(origin.y, i / side), z + random.Real(-relief, relief)});
  }
  std::vector<float> vertices = builder.Vertices(corners);
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (random.OneIn(24))
      vertices[i * kBuilderLayout.stride + 3] = random.Pick({0.05F, 0.0F, -1.0F});
  }
  const std::vector<std::uint16_t> indices = TorusIndices(side, random);
  const State before = builder.state;
  builder.state.vertex_buffer = builder.AddBuffer({vertices});
  builder.state.index_buffer = builder.AddBuffer({indices});
  builder.Add(Draw{.count = static_cast<std::uint32_t>(indices.size())});
  builder.state = before;
}

void ChooseCounting(State& state, const Rect& bounds, Random& random) {
  using enum StencilOp;
  const auto ops = random.Pick({std::array{kKeep, kIncrementWrap, kDecrementWrap},
                                {kKeep, kIncrementWrap, kDecrementWrap},
                                {kKeep, kIncrementSaturate, kIncrementSaturate},
                                {kKeep, kDecrementSaturate, kDecrementSaturate},
                                {kKeep, kIncrementSaturate, kDecrementSaturate}});
  const auto face = [&] {
    return StencilFace{.on_depth_fail = random.Pick(ops), .on_pass = random.Pick(ops)};
  };
  state.stencil = {true, true, face(), face()};
  state.cull = random.Any<CullMode>();
  state.depth = {true, random.Any<Compare>(), false, random.OneIn(2)};
  if (random.OneIn(3)) state.depth.bias_constant = random.Int(-2, 2);
  if (random.OneIn(6)) state.depth.bias_slope = random.Real(-2, 2);
  state.scissor_test = random.OneIn(4);
  if (state.scissor_test) {
    state.scissor = Intersect(
        {random.Int(0, 19), random.Int(0, 19), random.Int(1, 150), random.Int(1, 70)}, bounds);
  }
}

// The counts start beside both ends of their range, and the depths change between them in each way.
TEST(Tuned, CountsSharedEdgesAsItCountsFragments) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    FrameBuilder builder{random.Int(20, 170), random.Int(20, 80)};
    builder.frame().target.depth_format = random.Pick(kUsualFormats);
    builder.frame().target.samples = random.OneIn(8) ? 4 : 1;
    builder.state.color_mask = ColorMask::kNone;
    builder.Add(Clear{.depth = 0.5F, .stencil = random.Pick<std::uint8_t>({0, 2, 253})});
    for (int step = 0; step < 6; ++step) {
      const float z = random.Pick({0.25F, 0.5F, 0.75F, 1.0F});
      ChooseCounting(builder.state, builder.bounds(), random);
      AddMesh(z, builder, random);
      if (random.OneIn(3))
        builder.CaptureSamples({"step-" + std::to_string(step), {.stencil = true}});
      if (random.OneIn(8)) builder.Add(Clear{.depth = z});
      if (random.OneIn(10)) builder.Add(DiscardSurface{.planes = {.depth = true}});
      if (!random.OneIn(3)) continue;
      builder.state.depth = {.test = true, .compare = Compare::kAlways};
      builder.state.stencil = {};
      builder.Triangles(TrianglesNear(z, builder.bounds(), random));
    }
    EXPECT_TRUE(TunedEqualsPlainEverywhere(builder.Finish({.stencil = true}))) << "seed " << seed;
  }
}

// Each triangle is clipped to more pieces than a block has room for, and the sum passes 255.
TEST(Tuned, SaturatesManyLayersOfAClippedTriangle) {
  FrameBuilder builder(18, 18);
  builder.state.color_mask = ColorMask::kNone;
  builder.state.stencil = {.test = true, .front = {.on_pass = StencilOp::kIncrementSaturate}};
  const Corners triangle{{-110, -40}, {128, -40}, {9, 140}};
  Corners corners;
  for (int i = 0; i < 300; ++i) corners.insert(corners.end(), triangle.begin(), triangle.end());
  builder.Triangles(corners);
  EXPECT_TRUE(TunedEqualsPlainEverywhere(builder.Finish({.stencil = true})));
}

TEST(Tuned, CountsMoreLayersThanMayShareAnEdge) {
  FrameBuilder builder(4, 20);
  builder.state.color_mask = ColorMask::kNone;
  builder.state.stencil = {.test = true, .front = {.on_pass = StencilOp::kDecrementWrap}};
  Corners corners;
  for (int i = 0; i < 17'000; ++i) corners.insert(corners.end(), {{1, 1}, {3, 2}, {2, 19}});
  builder.Triangles(corners);
  EXPECT_TRUE(TunedEqualsPlainEverywhere(builder.Finish({.stencil = true})));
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
