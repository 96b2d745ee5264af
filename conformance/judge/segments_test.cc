#include <gtest/gtest.h>

#include "conformance/judge/judge.h"
#include "conformance/judge/test_support.h"
#include "reference/frame/validate.h"
#include "reference/lattice/builder.h"

namespace gnomon {
namespace {

constexpr Planes kAspects{.depth = true, .stencil = true};
constexpr StencilState kCounts{.test = true, .front = {.on_pass = StencilOp::kIncrementWrap}};

std::vector<PermittedPlanes> PermittedOn(Api api, const Frame& frame) {
  Validate(frame);
  return Permit(frame, ProfileOf(api, 8));
}

TEST(Segments, ADepthThatIsCopiedInPlaceStillEqualsItsTriangle) {
  const auto free_share = [](int shift, CopyCall call = CopyCall::kCopy) {
    FrameBuilder b(16, 16);
    const SurfaceView second{b.AddSurface({16, 16})};
    b.Add(Clear{.depth = 1, .stencil = 0});
    b.state.depth.test = true;
    const Draw triangle = b.Store(Corners{{-1, -1, 0.3F}, {-1, 40, 0.7F}, {40, -1, 0.3F}});
    b.Add(triangle);
    b.Add(CopySurface{call, kAspects, {}, second, {0, 0, 15, 16}, {shift, 0, 15, 16}});
    b.Add(BeginPass{.depth = Attachment{second}, .stencil = Attachment{second}});
    b.state.depth.compare = Compare::kEqual;
    b.state.stencil = kCounts;
    b.Add(triangle);
    b.Add(EndPass{});
    b.Add(Capture{.name = "second", .planes = kAspects, .from = second});
    return FreePixelShare(PermittedOn(Api::kVulkan, b.Finish({})));
  };
  EXPECT_EQ(free_share(0), 0);
  // The depth is level along a row, but nothing promises the same bits at another pixel.
  EXPECT_GT(free_share(1), 0.9);
  EXPECT_GT(free_share(0, CopyCall::kBlit), 0.9);
}

TEST(Segments, ADiscardFreesItsOwnAspectUntilItIsWritten) {
  FrameBuilder b(2, 1);
  b.Add(Clear{.depth = 1, .stencil = 3});
  b.Add(DiscardSurface{{}, {.stencil = true}});
  b.Add(Clear{.stencil = 9, .rect = Rect{1, 0, 1, 1}});
  const PermittedPlanes permitted = PermittedOn(Api::kOpenGl, b.Finish())[0];
  EXPECT_EQ(permitted.StencilAt(0, 0).size(), 256);
  EXPECT_EQ(permitted.StencilAt(1, 0), StencilSet::Of(9));
  EXPECT_EQ(permitted.depth.at(0, 0), (DepthRange{kMaxD24, kMaxD24}));
}

TEST(Segments, AResolveOfTheDevicesChoiceTakesOneSampleAndANamedModeOneValue) {
  const auto resolved = [](ResolveMode mode) {
    FrameBuilder b(1, 1);
    b.frame().target.samples = 2;
    const SurfaceView to{b.AddSurface({1, 1})};
    b.Add(Clear{.stencil = 4});
    b.state = {.stencil = kCounts, .layout = kBuilderLayout, .sample_mask = 2};
    b.Triangles(QuadCorners(b.bounds()) + QuadCorners(b.bounds()));
    b.Add(BeginPass{.stencil = Attachment{.resolve = to, .resolve_mode = mode}});
    b.Add(EndPass{});
    b.Add(Capture{.name = "resolved", .planes = {.stencil = true}, .from = to});
    return PermittedOn(Api::kVulkan, b.Finish({}))[0].StencilAt(0, 0);
  };
  EXPECT_EQ(resolved(ResolveMode::kAny), StencilSet::Of(4) |= StencilSet::Of(6));
  EXPECT_EQ(resolved(ResolveMode::kMax), StencilSet::Of(6));
  EXPECT_EQ(resolved(ResolveMode::kSampleZero), StencilSet::Of(4));
}

TEST(Samples, AreJudgedAtTheDevicesOwnPositions) {
  FrameBuilder b(16, 16);
  b.frame().target.samples = 4;
  b.state.stencil = kCounts;
  b.Triangles({{1, 2}, {3.0625F, 14}, {15, 6.0625F}});
  const Frame frame = b.Finish();
  DeviceProfile upwards = ProfileOf(Api::kOpenGl, 8);
  for (SamplePosition& position : upwards.sample_positions[1]) position[1] = 16 - position[1];
  EXPECT_FALSE(Judge(frame, upwards, Rasterize(frame, OptionsLike(upwards))).Fails());
  EXPECT_TRUE(Judge(frame, upwards, Rasterize(frame)).Fails());
}

TEST(Samples, AreShadedAtTheCentreOnlyOnDirect3d) {
  FrameBuilder b(2, 1);
  b.frame().target.samples = 4;
  b.state.shader = Shader::kGouraud;
  Corners quad = QuadCorners(b.bounds());
  for (Corner& corner : quad) corner.color = {corner.uv0[0], 0, 0, 1};
  b.Triangles(quad);
  const Frame frame = b.Finish();
  EXPECT_EQ(PermittedOn(Api::kDirect3d11, frame)[1].color.at(0, 0)[0], (LevelRange{64, 64}));
  EXPECT_EQ(PermittedOn(Api::kOpenGl, frame)[1].color.at(0, 0)[0], (LevelRange{0, 128}));
}

}  // namespace
}  // namespace gnomon
