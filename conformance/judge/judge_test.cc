#include "conformance/judge/judge.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "conformance/judge/blending.h"
#include "conformance/judge/permitted.h"
#include "conformance/judge/test_support.h"
#include "drivers/protocol/frame_file.h"
#include "reference/lattice/builder.h"
#include "reference/lattice/test_support/random_frame.h"

namespace gnomon {
namespace {

using ::testing::ElementsAre;

constexpr StencilState kCount{.test = true, .front = {.on_pass = StencilOp::kIncrementWrap}};

class JudgeTest : public ::testing::Test {
 protected:
  JudgeTest() {
    b.Add(Clear{.color = Float4{}, .depth = 1, .stencil = 0});
    b.state.stencil = kCount;
  }

  std::vector<int> CountsAt(int x, int y) {
    std::vector<int> counts;
    Permit(FrameBuilder(b).Finish(), profile)[0].StencilAt(x, y).ForEach(
        [&](int value) { counts.push_back(value); });
    return counts;
  }

  // The verdict on the oracle's captures after a change.
  Judgement After(const std::function<void(CapturedPlanes&)>& change) {
    const Frame frame = FrameBuilder(b).Finish();
    Captures captures = Rasterize(frame);
    change(captures[0]);
    return Judge(frame, profile, captures);
  }

  FrameBuilder b{16, 16};
  DeviceProfile profile = ProfileOf(Api::kOpenGl, 4);
};

TEST_F(JudgeTest, NamesTheFirstWrongPixelWithWhatWasPermitted) {
  b.Quad({4, 4, 8, 8});
  const Judgement judgement = After([](CapturedPlanes& planes) {
    planes.stencil.at(5, 6) = 3;
    planes.stencil.at(0, 9) = 1;
  });
  ASSERT_EQ(judgement.findings.size(), 1);
  const Finding& finding = judgement.findings[0];
  EXPECT_TRUE(judgement.Fails());
  EXPECT_EQ(std::tie(finding.plane, finding.wrong_pixels, finding.x, finding.y, finding.actual,
                     finding.permitted),
            std::tuple(Plane::kStencil, 2, 5, 6, "3", "1"));
}

TEST_F(JudgeTest, ACentreOnAnEdgeIsFreeOnlyWhereTheApiHasNoTieRule) {
  b.Triangles({{2.5F, 2}, {2.5F, 14}, {14, 2}});
  EXPECT_THAT(CountsAt(2, 5), ElementsAre(0, 1));
  profile.api = Api::kVulkan;
  EXPECT_THAT(CountsAt(2, 5), ElementsAre(0, 1));
  profile.api = Api::kDirect3d11;
  EXPECT_THAT(CountsAt(2, 5), ElementsAre(1));
}

TEST_F(JudgeTest, ASharedEdgeGivesNoFreedom) {
  b.Triangles({{2.51F, 2}, {2.51F, 14}, {14, 2}, {2.51F, 14}, {2.51F, 2}, {0, 8}});
  EXPECT_THAT(CountsAt(2, 5), ElementsAre(1));
}

TEST_F(JudgeTest, AnEdgeMayMoveByOneStepAndNoMore) {
  b.Triangles({{2.55F, 2}, {2.55F, 14}, {14, 2}});
  EXPECT_THAT(CountsAt(2, 5), ElementsAre(0, 1));
  profile.subpixel_bits = 5;
  EXPECT_THAT(CountsAt(2, 5), ElementsAre(0));
}

TEST_F(JudgeTest, ACrackFailsOnTheGridAndWarnsWhereRoundingCouldCauseIt) {
  const auto crack = [](CapturedPlanes& planes) { planes.stencil.at(6, 6) = 0; };
  const FrameBuilder empty = b;
  b.Triangles({{2, 2}, {2, 12}, {12, 12}, {2, 2}, {12, 12}, {12, 2}});
  EXPECT_TRUE(After(crack).Fails());

  b = empty;
  b.Triangles({{2.1F, 2.1F}, {2, 12}, {12.1F, 12.1F}, {2.1F, 2.1F}, {12.1F, 12.1F}, {12, 2}});
  const Judgement judgement = After(crack);
  EXPECT_EQ(judgement.findings.size(), 1);
  EXPECT_FALSE(judgement.Fails());

  // Each of the two triangles may lose the pixel or cover it again, and no more.
  EXPECT_FALSE(After([](CapturedPlanes& planes) { planes.stencil.at(6, 6) = 2; }).Fails());
  EXPECT_TRUE(After([](CapturedPlanes& planes) { planes.stencil.at(6, 6) = 5; }).Fails());
  EXPECT_TRUE(After([](CapturedPlanes& planes) { planes.stencil.at(6, 6) = 255; }).Fails());
  EXPECT_TRUE(After([](CapturedPlanes& planes) { planes.depth.at(6, 6) = 0; }).Fails());
}

TEST_F(JudgeTest, OnlyTheSameTriangleIsSurelyEqualInDepth) {
  const Corners triangle{{0, 0, 0.3F}, {0, 16, 0.4F}, {16, 0, 0.7F}};
  b.state.depth.test = true;
  b.Triangles(triangle);
  b.state.depth = {.test = true, .compare = Compare::kEqual, .write = false};
  b.Triangles(triangle);
  EXPECT_THAT(CountsAt(3, 3), ElementsAre(2));
  b.Triangles({triangle[1], triangle[2], triangle[0]});
  EXPECT_THAT(CountsAt(3, 3), ElementsAre(2, 3));
}

TEST_F(JudgeTest, ACountMeetsTheDepthThatWasLastWrittenOrCleared) {
  const auto count_at_half_depth = [&] {
    b.state.depth = {.test = true, .write = false};
    b.state.color_mask = ColorMask::kNone;
    b.state.stencil = kCount;
    b.Quad(b.bounds(), 0.5F);
  };
  count_at_half_depth();
  b.state.depth.write = true;
  b.state.stencil = {};
  b.Quad(b.bounds(), 0.25F);
  count_at_half_depth();
  b.Add(Clear{.depth = 1, .rect = Rect{0, 0, 8, 16}});
  count_at_half_depth();
  EXPECT_THAT(CountsAt(3, 9), ElementsAre(2));
  EXPECT_THAT(CountsAt(12, 9), ElementsAre(1));
}

TEST_F(JudgeTest, ADrawThatIsRepeatedSeesAnUpdateOfItsBuffer) {
  const std::vector<float> left = b.Vertices(QuadCorners({0, 0, 8, 16}));
  b.state.vertex_buffer = b.AddBuffer({left, BufferUsage::kDynamic});
  b.Add(Draw{.count = 6});
  b.Add(UpdateBuffer{b.state.vertex_buffer, 0, b.Vertices(QuadCorners({8, 0, 8, 16}))});
  b.Add(Draw{.count = 6});
  EXPECT_THAT(CountsAt(3, 9), ElementsAre(1));
  EXPECT_THAT(CountsAt(12, 9), ElementsAre(1));
}

TEST_F(JudgeTest, AColourMayRoundEitherWayButNoFurther) {
  b.state.color = {0.5F, 0, 1, 1};
  b.Quad(b.bounds());
  const auto fails = [&](Rgba8 color) {
    return After([&](CapturedPlanes& planes) { planes.color.at(3, 4) = color; }).Fails();
  };
  EXPECT_FALSE(fails({127, 0, 255, 255}));
  EXPECT_FALSE(fails({128, 0, 255, 255}));
  EXPECT_TRUE(fails({129, 0, 255, 255}));
  EXPECT_TRUE(fails({128, 1, 255, 255}));
  EXPECT_TRUE(fails({128, 0, 255, 254}));
}

TEST_F(JudgeTest, ADepthIsHeldToAFewStepsUnlessItWasNotRead) {
  b.state.depth.test = true;
  b.Quad(b.bounds(), 0.25F);
  EXPECT_FALSE(After([](CapturedPlanes& planes) { planes.depth.at(1, 2) += 2; }).Fails());
  EXPECT_TRUE(After([](CapturedPlanes& planes) { planes.depth.at(1, 2) += 16; }).Fails());
  EXPECT_FALSE(After([](CapturedPlanes& planes) { planes.depth = {}; }).Fails());
}

TEST_F(JudgeTest, OpenGlMayClampBiasedCornersInPlaceOfFragments) {
  b.state.depth = {.test = true, .bias_slope = 1};
  b.Triangles({{0, 0, 0}, {0, 16, 0}, {16, 0, 1}});
  // The corners become 1/16, 1/16 and 1, so the plane at x = 7.5 is 1/16 + 15/16 * 7.5/16.
  const auto clamped = [](CapturedPlanes& planes) { planes.depth.at(7, 2) = kMaxD24 / 512 * 257; };
  EXPECT_FALSE(After(clamped).Fails());
  profile.api = Api::kVulkan;
  EXPECT_TRUE(After(clamped).Fails());
}

TEST_F(JudgeTest, OnVulkanADepthBiasedOutOfRangeIsUndefinedUnlessClamped) {
  b.state.depth = {.test = true, .compare = Compare::kAlways, .bias_constant = 1000};
  b.Quad({0, 0, 8, 8}, 1);
  b.state.depth.clamp = true;
  b.Quad({8, 0, 8, 8}, 1);
  const auto wrapped_at = [](int x) {
    return [x](CapturedPlanes& planes) { planes.depth.at(x, 2) = 999; };
  };
  EXPECT_TRUE(After(wrapped_at(3)).Fails());
  profile.api = Api::kVulkan;
  EXPECT_FALSE(After(wrapped_at(3)).Fails());
  EXPECT_TRUE(After(wrapped_at(11)).Fails());
}

TEST_F(JudgeTest, AFloatBiasGrowsWithTheDeepestCornerOnlyUnderDepthClamp) {
  profile = ProfileOf(Api::kVulkan, 8);
  profile.depth_format = DepthFormat::kD32FS8;
  // At x = 0.5 the depth is 1/4 + 1/2. The last place of 16.25 is 2^-19, and that of 1 is 2^-23.
  const auto permits_a_bias_of = [&](float bias, bool clamp) {
    FrameBuilder each = b;
    each.state.depth = {.test = true, .clamp = clamp, .bias_constant = 1 << 15};
    each.Triangles({{0, 0, 0.25F}, {0, 16, 0.25F}, {16, 0, 16.25F}});
    const DepthRange range = Permit(each.Finish(), profile)[0].depth.at(0, 3);
    return range.Contains(std::bit_cast<StoredDepth>(0.75F + bias));
  };
  EXPECT_TRUE(permits_a_bias_of(0x1p-4F, true));
  EXPECT_FALSE(permits_a_bias_of(0x1p-3F, true));
  EXPECT_FALSE(permits_a_bias_of(0x1p-4F, false));
}

// A level triangle at the depth, with so many steps of bias.
DepthRange BiasedDepth(const DeviceProfile& profile, float depth, int steps, float range_max = 1) {
  FrameBuilder b{16, 16};
  b.state.depth = {
      .test = true, .compare = Compare::kAlways, .bias_constant = steps, .range_max = range_max};
  b.Quad(b.bounds(), depth);
  return Permit(b.Finish(), profile)[0].depth.at(3, 9);
}

TEST(Bias, AFloatStepIsTheLastPlaceOfTheDepthAndNeitherHalfNorTwice) {
  for (const Api api : {Api::kOpenGl, Api::kVulkan, Api::kDirect3d11}) {
    DeviceProfile profile = ProfileOf(api, 8);
    profile.depth_format = DepthFormat::kD32FS8;
    // The last place of 3/16 is 2^-26.
    const DepthRange range = BiasedDepth(profile, 0.1875F, 1 << 16);
    EXPECT_TRUE(range.Contains(std::bit_cast<StoredDepth>(0.1875F + 0x1p-10F)));
    EXPECT_FALSE(range.Contains(std::bit_cast<StoredDepth>(0.1875F + 0x1p-9F)));
    EXPECT_FALSE(range.Contains(std::bit_cast<StoredDepth>(0.1875F + 0x1p-11F)));
  }
}

TEST(Bias, AFixedPointStepIsOneUnitOnDirect3d11AndUpToTwoOnVulkan) {
  constexpr StoredDepth kQuarter = 1 << 22;
  EXPECT_TRUE(BiasedDepth(ProfileOf(Api::kDirect3d11, 8), 0.25F, 100).Contains(kQuarter + 100));
  EXPECT_FALSE(BiasedDepth(ProfileOf(Api::kDirect3d11, 8), 0.25F, 100).Contains(kQuarter + 200));
  EXPECT_TRUE(BiasedDepth(ProfileOf(Api::kVulkan, 8), 0.25F, 100).Contains(kQuarter + 200));
}

TEST(Bias, OnlyDirect3d11MustClampToTheRange) {
  constexpr StoredDepth kHalf = 1 << 23;
  EXPECT_LE(BiasedDepth(ProfileOf(Api::kDirect3d11, 8), 1, 1000, 0.5F).hi, kHalf);
  EXPECT_GT(BiasedDepth(ProfileOf(Api::kOpenGl, 8), 1, 1000, 0.5F).hi, kHalf + 900);
}

TEST_F(JudgeTest, OneStepOfBiasNeedNotPartATriangleFromItselfOnDirect3d) {
  const auto counts_with = [&](Api api, int steps) {
    const FrameBuilder empty = b;
    profile.api = api;
    b.state.depth = {.test = true};
    b.Quad(b.bounds(), 0.5F);
    b.state.depth = {
        .test = true, .compare = Compare::kGreater, .write = false, .bias_constant = steps};
    b.Quad(b.bounds(), 0.5F);
    const std::vector<int> counts = CountsAt(3, 9);
    b = empty;
    return counts;
  };
  EXPECT_THAT(counts_with(Api::kVulkan, 1), ElementsAre(2));
  EXPECT_THAT(counts_with(Api::kDirect3d11, 1), ElementsAre(1, 2));
  EXPECT_THAT(counts_with(Api::kDirect3d9, 1), ElementsAre(1, 2));
  EXPECT_THAT(counts_with(Api::kDirect3d11, 3), ElementsAre(2));
}

TEST_F(JudgeTest, OnDirect3d11TheSlopeIsTheLargerComponent) {
  b.state.depth = {.test = true, .bias_slope = 1};
  // Depth rises by 1/64 along each axis, and is 1/4 + 7/64 at the pixel.
  b.Triangles({{0, 0, 0.25F}, {0, 16, 0.5F}, {16, 0, 0.5F}});
  const auto permits = [&](Api api, double slope) {
    const DepthRange range = Permit(FrameBuilder(b).Finish(), ProfileOf(api, 8))[0].depth.at(3, 3);
    return range.Contains(static_cast<StoredDepth>((0.25 + (7 + slope) / 64) * kMaxD24));
  };
  EXPECT_TRUE(permits(Api::kDirect3d11, 1));
  EXPECT_FALSE(permits(Api::kDirect3d11, 1.4));
  EXPECT_TRUE(permits(Api::kVulkan, 1.4));
}

TEST_F(JudgeTest, OnDirect3d11AColourRoundsToWithinSixTenthsOfALevel) {
  b.state.color = {100.25F / 255, 100.45F / 255, 100.75F / 255, 1};
  b.Quad(b.bounds());
  EXPECT_THAT(Permit(b.Finish(), ProfileOf(Api::kDirect3d11, 8))[0].color.at(3, 4),
              ElementsAre(Levels(100, 100), Levels(100, 101), Levels(101, 101), Levels(255, 255)));
}

TEST(Rounding, OnDirect3d11PermitsWhatItsOwnStepsGiveInFloat32) {
  // 7/8 is 14680063.125 steps. That rounds to 14680063, whose sum with a half ties to the even
  // above.
  EXPECT_EQ(ToStored({0.875, 0.875}, DepthFormat::kD24S8, Rounding::kNearest),
            (DepthRange{14680063, 14680064}));
  // 1/8 is 2097151.875 steps.
  EXPECT_EQ(ToStored({0.125, 0.125}, DepthFormat::kD24S8, Rounding::kNearest),
            (DepthRange{2097152, 2097152}));
}

TEST(Texels, MayBeAsFarOffAsTheDeviceReports) {
  DeviceProfile profile = ProfileOf(Api::kVulkan, 8);
  EXPECT_EQ(FreedomsOf(profile, {}).texel_snap, 1.0 / 16);
  profile.subtexel_bits = 8;
  EXPECT_EQ(FreedomsOf(profile, {}).texel_snap, 1.0 / 256);
}

TEST(JudgeProperty, RunsPermitExactlyWhatSinglePixelsDo) {
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    const DeviceProfile profile = ProfileOf(static_cast<Api>(seed / 2 % 4), seed % 2 == 0 ? 4 : 8);
    const Frame frame = RandomFrame(
        seed, seed % 3 == 0 ? RandomGeometry::kLattice : RandomGeometry::kWild, profile);
    EXPECT_TRUE(Permit(frame, profile) == Permit(frame, profile, JudgePath::kPixels))
        << "seed " << seed;
  }
}

TEST(JudgeProperty, ASumOfRangesSaturatesEachEndOnItsOwn) {
  for (int a = 0; a < 256; ++a) {
    for (int b = 0; b < 256; ++b) {
      const ColorRange x{Levels(a, a), Levels(0, 255), Levels(b, 255), Levels(0, 0)};
      const ColorRange y{Levels(b, b), Levels(0, a), Levels(a, 255), Levels(0, b)};
      const ColorRange sum{Levels(a + b, a + b), Levels(0, 255), Levels(a + b, 255), Levels(0, b)};
      ASSERT_EQ(Sum(x, y), sum) << a << " + " << b;
    }
  }
}

TEST(JudgeProperty, PassesEverySoundWayToSnapOnRandomFrames) {
  for (const RandomGeometry geometry : {RandomGeometry::kLattice, RandomGeometry::kWild}) {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
      const int bits = seed % 2 == 0 ? 4 : 8;
      const DeviceProfile profile = ProfileOf(seed % 4 < 2 ? Api::kOpenGl : Api::kVulkan, bits);
      const Frame frame = RandomFrame(seed, geometry, profile);
      for (const RasterOptions& options : {RasterOptions{}, Truncating(bits), Jittering(bits)}) {
        // A clipper's thin piece that snapping turns over is worth a warning.
        const Judgement judgement = Judge(frame, profile, Rasterize(frame, options));
        EXPECT_TRUE(geometry == RandomGeometry::kWild ? !judgement.Fails()
                                                      : judgement.findings.empty())
            << "seed " << seed << ", geometry " << static_cast<int>(geometry);
      }
    }
  }
}

// The verdict on each of these frames rests on one rule that few random frames need.
TEST(JudgeRegression, PassesTheWorstSnappingOfClippedAndSteepTriangles) {
  struct Stored {
    std::string name;
    Api api;
    int bits;
    const char* rule;
  };
  for (const auto& [name, api, bits, rule] : std::initializer_list<Stored>{
           {"clamped_corner", Api::kVulkan, 8, "a float bias grows with a clamped corner's depth"},
           {"near_plane_piece", Api::kOpenGl, 8,
            "a piece that the near plane leaves outside the viewport has any slope"},
           {"guard_band_slope", Api::kVulkan, 4, "a piece that a guard band leaves has any slope"},
           {"guard_band_turn", Api::kVulkan, 4, "a piece that a guard band leaves may turn over"},
           {"steep_fixed", Api::kVulkan, 8, "a steep plane swallows a fixed-point bias"},
           {"steep_float", Api::kOpenGl, 8, "a steep plane swallows a float bias"},
           {"through_eye", Api::kVulkan, 4, "the pieces of a triangle through the eye may overlap"},
           {"far_plane_edge", Api::kOpenGl, 4,
            "an edge that the far plane cuts does not cancel the whole one"}}) {
    const Frame frame =
        ReadFrameFile(GNOMON_SOURCE_DIR "/conformance/judge/testdata/" + name + ".json");
    const Captures snapped = Rasterize(frame, Jittering(bits));
    EXPECT_NE(snapped, Rasterize(frame)) << name << " must show the snapping";
    EXPECT_FALSE(Judge(frame, ProfileOf(api, bits), snapped).Fails()) << rule;
  }
}

}  // namespace
}  // namespace gnomon
