// The tuned path's tests, colours and transfers give the plain path's bytes.
#include <gtest/gtest.h>

#include <cmath>

#include "reference/lattice/builder.h"
#include "reference/lattice/random.h"
#include "reference/raster/test_support.h"

namespace gnomon {
namespace {

// Of any shape, with w from 1 to `deepest`. Some reach past the near plane or the guard band.
template <class Channel>
Corners ColoredTriangles(int count, const Rect& bounds, float deepest, Random& random,
                         const Channel& channel) {
  Corners corners;
  for (int i = 0; i < count; ++i) {
    const float x = random.Real(0, static_cast<float>(bounds.width));
    const float y = random.Real(0, static_cast<float>(bounds.height));
    const float reach = random.Pick({1.5F, 6.0F, 60.0F, 60.0F, 600.0F});
    const float width = random.Pick({0.7F, reach});
    for (int corner = 0; corner < 3; ++corner) {
      const float along = random.Real(-reach, reach);
      corners.push_back({x + along,
                         y + along / 4 + random.Real(-width, width),
                         random.Real(-0.1F, 1),
                         random.Real(1, deepest),
                         {channel(), channel(), channel(), i % 2 == 0 ? channel() : 0},
                         {random.Real(-2, 2), random.Real(-2, 2)}});
    }
  }
  return corners;
}

Corners ColoredTriangles(int count, const Rect& bounds, float deepest, Random& random) {
  return ColoredTriangles(count, bounds, deepest, random, [&] { return random.Real(0, 1); });
}

// Each draw is captured, so that no later one hides a wrong level.
void DrawAndCapture(const Corners& corners, FrameBuilder& builder) {
  builder.Add(Clear{.color = Float4{0.1F, 0.2F, 0, 0.4F}});
  builder.Triangles(corners);
  builder.CaptureSamples(
      {"draw" + std::to_string(builder.frame().commands.size()), {.color = true}});
}

TEST(TunedColors, EqualPlainAtAnyPerspectiveAndCountOfSamples) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    FrameBuilder builder(75, 36);
    builder.frame().target.samples = seed % 2 == 0 ? 1 : 4;
    builder.state.shader = Shader::kGouraud;
    for (const float deepest : {1.0F, 3.0F, 50.0F, 1e4F}) {
      builder.state.blend = random.Pick({Blend::kOff, Blend::kAdd});
      builder.state.color_mask =
          random.OneIn(3) ? static_cast<ColorMask>(random.Int(1, 14)) : ColorMask::kAll;
      DrawAndCapture(ColoredTriangles(8, builder.bounds(), deepest, random), builder);
    }
    EXPECT_TRUE(TunedEqualsPlainEverywhere(builder.Finish({}))) << "seed " << seed;
  }
}

// Every level lies within a float's rounding of a tie, or runs from one tie to another.
TEST(TunedColors, EqualPlainBesideTies) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Random random(seed);
    FrameBuilder builder(75, 36);
    builder.frame().target.samples = seed % 4 == 3 ? 2 : 1;
    builder.state.shader = Shader::kGouraud;
    for (const float spread : {0.0F, 1e-5F, 1e-4F, 1e-3F}) {
      builder.state.blend = random.Pick({Blend::kOff, Blend::kAdd});
      const float tie = static_cast<float>(random.Int(0, 254)) + 0.5F;
      const auto channel = [&] { return (tie + random.Real(-spread, spread)) / 255; };
      DrawAndCapture(ColoredTriangles(6, builder.bounds(), 4, random, channel), builder);
    }
    EXPECT_TRUE(TunedEqualsPlainEverywhere(builder.Finish({}))) << "seed " << seed;
  }
}

TEST(TunedColors, EqualPlainWithTexturesAndSeveralSamples) {
  Random random(1);
  FrameBuilder builder(40, 36);
  builder.frame().target.samples = 4;
  builder.state.shader = Shader::kTexture;
  const TextureId texture = builder.AddTexture({2, 1, {{9, 200, 77, 255}, {250, 31, 160, 40}}});
  builder.state.samplers[0] = {texture, Filter::kBilinear, Wrap::kRepeat};
  for (const Blend blend : ValuesOf<Blend>()) {
    builder.state.blend = blend;
    DrawAndCapture(ColoredTriangles(10, builder.bounds(), 300, random), builder);
  }
  EXPECT_TRUE(TunedEqualsPlainEverywhere(builder.Finish({})));
}

TEST(TunedColors, AreThoseOfTheBufferAndLayoutAtTheDraw) {
  Random random(1);
  FrameBuilder builder(40, 20);
  builder.state.shader = Shader::kGouraud;
  const std::vector<float> vertices =
      builder.Vertices(ColoredTriangles(9, builder.bounds(), 2, random));
  const BufferId buffer = builder.AddBuffer({.data = vertices, .usage = BufferUsage::kDynamic});
  builder.state.vertex_buffer = buffer;
  builder.Add(Draw{.count = 27});
  builder.state.layout = {};
  builder.state.shader = Shader::kFlat;
  builder.Add(Clear{.stencil = 1});
  builder.Add(UpdateBuffer{.buffer = buffer, .data = std::vector<float>(vertices.size())});
  EXPECT_TRUE(TunedEqualsPlainEverywhere(builder.Finish()));
}

// Patches of a few values, wider and narrower than a run, and depths to match.
Texels PatchyTexels(const Rect& bounds, Random& random) {
  Texels texels{.depth = Image<StoredDepth>::Filled(bounds.width, bounds.height),
                .stencil = Image<std::uint8_t>::Filled(bounds.width, bounds.height)};
  for (int patch = 0; patch < 12; ++patch) {
    const Rect rect =
        Intersect(bounds, {random.Int(-9, bounds.width), random.Int(-3, bounds.height),
                           random.Int(1, 50), random.Int(1, 12)});
    const auto value = random.Pick<std::uint8_t>({0, 1, 2, 128, 255});
    for (int y = rect.y; y < rect.bottom(); ++y) {
      std::fill_n(&texels.stencil.at(0, y) + std::min(rect.x, bounds.width), rect.width, value);
      std::fill_n(&texels.depth.at(0, y) + std::min(rect.x, bounds.width), rect.width,
                  value * 0x10101);
    }
  }
  return texels;
}

TEST(TunedFetches, EqualPlain) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Random random(seed);
    FrameBuilder builder(90, 24);
    builder.frame().target.samples = seed % 4 == 3 ? 2 : 1;
    const Rect size{0, 0, random.Int(70, 100), random.Int(20, 26)};
    const SurfaceView from{builder.AddSurface({.width = size.width,
                                               .height = size.height,
                                               .depth_format = DepthFormat::kD24S8,
                                               .texels = PatchyTexels(size, random)})};
    for (int draw = 0; draw < 4; ++draw) {
      Fetch fetch{.from = from, .dx = random.Int(-3, 3), .dy = random.Int(-3, 3)};
      if (draw == 0) {
        fetch.plane = random.Pick({Plane::kDepth, Plane::kStencil});
        fetch.swizzle = {Swizzle::kRed, random.Any<Swizzle>(), Swizzle::kRed, Swizzle::kAlpha};
      } else {
        fetch.use = FetchUse::kLitShare;
        fetch.radius = random.Pick({0, 0, 1, Fetch::kMaxRadius});
        fetch.lit = random.Pick<std::uint8_t>({0, 0, 255});
      }
      builder.state.fetch = fetch;
      builder.state.alpha = {seed == 0 ? Compare::kGreater : Compare::kAlways, 0.2F};
      builder.state.shader = draw == 1 ? Shader::kFlat : Shader::kGouraud;
      builder.state.blend = draw == 2 ? Blend::kAdd : random.Any<Blend>();
      DrawAndCapture(ColoredTriangles(6, builder.bounds(), 2, random), builder);
    }
    EXPECT_TRUE(TunedEqualsPlainEverywhere(builder.Finish({}))) << "seed " << seed;
  }
}

TEST(TunedTests, EqualPlainForEachPairOfComparisons) {
  Random random(1);
  for (const Compare depth_compare : ValuesOf<Compare>()) {
    FrameBuilder builder(70, 8 * 3);
    builder.frame().target.depth_format = random.Pick({DepthFormat::kD24S8, DepthFormat::kD32FS8});
    builder.state.color_mask = ColorMask::kNone;
    builder.state.depth = {true, Compare::kAlways};
    for (int x = 0; x < 70; x += 2) {
      const auto stored = random.Pick<std::uint32_t>({0, 1, 127, 128, 129, 254, 255});
      builder.state.stencil = {true, false, {.on_pass = StencilOp::kReplace, .reference = stored}};
      builder.Quad({x, 0, 2, 24}, random.Pick({0.0F, 0.5F, 1.0F}));
    }
    builder.state.color_mask = ColorMask::kAll;
    for (const Compare compare : ValuesOf<Compare>()) {
      for (int row = 0; row < 3; ++row) {
        builder.state.depth = {.test = true,
                               .compare = depth_compare,
                               .write = random.OneIn(2),
                               .bounds_test = random.OneIn(4),
                               .bounds_min = 0.5F};
        builder.state.stencil.front = {compare,
                                       random.Any<StencilOp>(),
                                       random.Any<StencilOp>(),
                                       random.Any<StencilOp>(),
                                       random.Pick<std::uint32_t>({0, 128, 255}),
                                       random.Pick<std::uint8_t>({0xff, 0xff, 0x81}),
                                       random.Pick<std::uint8_t>({0xff, 0x3c})};
        builder.Quad({0, 3 * static_cast<int>(compare) + row, 70, 1},
                     0.5F * static_cast<float>(row));
      }
    }
    EXPECT_TRUE(TunedEqualsPlainEverywhere(builder.Finish())) << static_cast<int>(depth_compare);
  }
}

TEST(TunedMoves, EqualPlain) {
  for (const int samples : {1, 2, 4, 8}) {
    Random random(samples);
    FrameBuilder builder(270, 6);
    builder.frame().target = {270, 6, DepthFormat::kD24S8, samples};
    builder.state.shader = Shader::kGouraud;
    builder.state.depth.test = true;
    builder.state.stencil = {.test = true, .front = {.on_pass = StencilOp::kIncrementWrap}};
    builder.Triangles(ColoredTriangles(20, builder.bounds(), 2, random));
    for (const bool color : {true, false}) {
      Surface surface{.width = 280, .height = 9};
      if (color) surface.kind = SurfaceKind::kColor;
      if (!color) surface.depth_format = DepthFormat::kD24S8;
      const SurfaceView to{builder.AddSurface(surface)};
      const Planes planes{color, !color, !color};
      builder.Add(CopySurface{samples == 1 ? CopyCall::kBlit : CopyCall::kResolve,
                              planes,
                              {color ? kTargetColor : kTargetDepthStencil},
                              to,
                              {3, 1, 265, 4},
                              {7, 2, 265, 4},
                              false,
                              samples == 1});
      builder.Add(Capture{.name = color ? "color" : "depth", .planes = planes, .from = to});
    }
    EXPECT_TRUE(TunedEqualsPlainEverywhere(builder.Finish({}))) << samples << " samples";
  }
}

}  // namespace
}  // namespace gnomon
