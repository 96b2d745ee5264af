#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "reference/frame/validate.h"
#include "reference/lattice/builder.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

using ::testing::ElementsAre;

constexpr StencilState kCounting{.test = true, .front = {.on_pass = StencilOp::kIncrementWrap}};

Captures Drawn(const Frame& frame) {
  Validate(frame);
  return Rasterize(frame);
}

// The positions are from the Vulkan specification's table, in pixels.
TEST(Samples, EachIsThePictureMovedSoThatItStandsAtTheCentre) {
  const std::vector<std::array<float, 2>> positions{
      {0.375F, 0.125F}, {0.875F, 0.375F}, {0.125F, 0.625F}, {0.625F, 0.875F}};
  const auto draw = [](int samples, float dx, float dy) {
    FrameBuilder b(16, 16);
    b.frame().target.samples = samples;
    b.state.depth = {.test = true, .compare = Compare::kAlways};
    b.state.stencil = kCounting;
    b.Triangles({{1 + dx, 2 + dy, 0.25F}, {3 + dx, 14 + dy, 0.5F}, {15 + dx, 6 + dy, 0.75F}});
    return Drawn(b.Finish());
  };
  const Captures sampled = draw(4, 0, 0);
  ASSERT_EQ(sampled.size(), 4);
  for (int s = 0; s < 4; ++s) {
    const CapturedPlanes moved = draw(1, 0.5F - positions[s][0], 0.5F - positions[s][1])[0];
    EXPECT_EQ(sampled[s].stencil, moved.stencil) << s;
    EXPECT_EQ(sampled[s].depth, moved.depth) << s;
    EXPECT_NE(sampled[s].stencil, sampled[(s + 1) % 4].stencil);
  }
}

TEST(Samples, ShareTheColourOfTheCentre) {
  FrameBuilder b(2, 1);
  b.frame().target.samples = 4;
  b.state.shader = Shader::kGouraud;
  Corners quad = QuadCorners(b.bounds());
  for (Corner& corner : quad) corner.color = {corner.uv0[0], 0, 0, 1};
  b.Triangles(quad);
  for (const CapturedPlanes& sample : Drawn(b.Finish())) {
    EXPECT_THAT(sample.color.pixels, ElementsAre(Rgba8{64, 0, 0, 255}, Rgba8{191, 0, 0, 255}));
  }
}

TEST(Resolves, TakeEachAspectInItsOwnMode) {
  const auto resolved = [](ResolveMode depth, ResolveMode stencil) {
    FrameBuilder b(1, 1);
    b.frame().target = {1, 1, DepthFormat::kD32FS8, 2};
    const SurfaceView to{
        b.AddSurface({.width = 1, .height = 1, .depth_format = DepthFormat::kD32FS8})};
    b.Add(Clear{.depth = 0.5F, .stencil = 7});
    b.state = {
        .depth = {.test = true}, .stencil = kCounting, .layout = kBuilderLayout, .sample_mask = 2};
    b.Quad(b.bounds(), 0.25F);
    b.Add(BeginPass{.depth = Attachment{.resolve = to, .resolve_mode = depth},
                    .stencil = Attachment{.resolve = to, .resolve_mode = stencil}});
    b.Add(EndPass{});
    b.Add(Capture{.name = "resolved", .planes = {.depth = true, .stencil = true}, .from = to});
    const CapturedPlanes read = Drawn(b.Finish({}))[0];
    return std::pair(std::bit_cast<float>(read.depth.at(0, 0)), int{read.stencil.at(0, 0)});
  };
  using enum ResolveMode;
  EXPECT_EQ(resolved(kMin, kMax), std::pair(0.25F, 8));
  EXPECT_EQ(resolved(kMax, kMin), std::pair(0.5F, 7));
  EXPECT_EQ(resolved(kAverage, kSampleZero), std::pair(0.375F, 7));
}

FrameBuilder WithStencilRow(int width) {
  FrameBuilder b(width, 1);
  b.frame().target.depth_format = DepthFormat::kS8;
  b.AddSurface({.width = 6,
                .height = 1,
                .depth_format = DepthFormat::kS8,
                .texels = {.stencil = {6, 1, {0, 10, 20, 0, 0, 50}}}});
  return b;
}

TEST(Blits, MirrorAndScaleToTheNearestTexel) {
  const auto blitted = [](const Rect& from, int width, bool mirror) {
    FrameBuilder b = WithStencilRow(width);
    b.Add(CopySurface{
        CopyCall::kBlit, {.stencil = true}, {SurfaceId{0}}, {}, from, b.bounds(), mirror});
    return Drawn(b.Finish())[0].stencil.pixels;
  };
  EXPECT_THAT(blitted({1, 0, 2, 1}, 4, true), ElementsAre(20, 20, 10, 10));
  EXPECT_THAT(blitted({0, 0, 6, 1}, 2, false), ElementsAre(10, 0));
}

TEST(Fetches, ClampToTheEdgeAndShareOutTheLitTexels) {
  const auto red = [](const Fetch& fetch) {
    FrameBuilder b = WithStencilRow(6);
    b.state.fetch = fetch;
    b.Quad(b.bounds());
    std::vector<int> levels;
    const Captures captures = Drawn(b.Finish());
    for (const Rgba8& pixel : captures[0].color.pixels) levels.push_back(pixel[0]);
    return levels;
  };
  EXPECT_THAT(red({.from = {SurfaceId{0}}, .dx = 1}), ElementsAre(10, 20, 0, 0, 50, 50));
  EXPECT_THAT(red({.from = {SurfaceId{0}}, .use = FetchUse::kLitShare, .radius = 1}),
              ElementsAre(170, 85, 85, 170, 170, 85));
}

TEST(Passes, LetTheTestOfAnAbsentAspectPassAndKeepThatAspect) {
  FrameBuilder b(1, 1);
  b.Add(Clear{.depth = 1, .stencil = 7});
  b.Add(BeginPass{.depth = Attachment{}});
  b.state.depth.test = true;
  b.state.stencil = {.test = true, .front = {Compare::kNever, StencilOp::kZero}};
  b.Quad(b.bounds(), 0);
  b.Add(EndPass{});
  const CapturedPlanes read = Drawn(b.Finish())[0];
  EXPECT_EQ(read.depth.at(0, 0), 0);
  EXPECT_EQ(read.stencil.at(0, 0), 7);
}

}  // namespace
}  // namespace gnomon
