// The definition against values worked out by hand from the specifications.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <string>

#include "reference/frame/validate.h"
#include "reference/lattice/builder.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

CapturedPlanes Drawn(FrameBuilder& builder) {
  const Frame frame = builder.Finish();
  Validate(frame);
  return Rasterize(frame, {.path = RasterPath::kPlain}).back();
}

FrameBuilder Cleared(int width, int height) {
  FrameBuilder builder(width, height);
  builder.Add(Clear{.color = Float4{}, .depth = 1, .stencil = 0});
  return builder;
}

FrameBuilder Counting(int width, int height) {
  FrameBuilder builder = Cleared(width, height);
  builder.state.stencil = {.test = true, .front = {.on_pass = StencilOp::kIncrementWrap}};
  return builder;
}

std::vector<std::string> Rows(const Image<std::uint8_t>& stencil) {
  std::vector<std::string> rows(stencil.height);
  for (int y = 0; y < stencil.height; ++y) {
    for (int x = 0; x < stencil.width; ++x) rows[y] += static_cast<char>('0' + stencil.at(x, y));
  }
  return rows;
}

void DrawClipSpace(FrameBuilder& builder, const std::vector<float>& positions) {
  builder.state.layout = {};
  builder.Add(builder.Store(positions));
}

TEST(Coverage, ACentreOnAnEdgeBelongsToTopAndLeftEdges) {
  for (const bool reversed : {false, true}) {
    FrameBuilder builder = Counting(4, 4);
    const Corners corners{{0.5F, 0.5F}, {0.5F, 3.5F}, {3.5F, 0.5F}};
    builder.Triangles(reversed ? Reversed(corners) : corners);
    EXPECT_THAT(Rows(Drawn(builder).stencil), ElementsAre("1110", "1100", "1000", "0000"));
  }
  FrameBuilder builder = Counting(4, 4);
  builder.Triangles({{3.5F, 3.5F}, {0.5F, 3.5F}, {3.5F, 0.5F}});
  EXPECT_THAT(Rows(Drawn(builder).stencil), ElementsAre("0000", "0010", "0110", "0000"));
}

TEST(Coverage, VerticesSnapToTheNearest256th) {
  for (const auto& [left, row] : {std::pair{0.5F + 0.4F / 256, "11"}, {0.5F + 0.6F / 256, "01"}}) {
    FrameBuilder builder = Counting(2, 1);
    builder.Triangles({{left, -3}, {left, 3}, {4, 0}});
    EXPECT_THAT(Rows(Drawn(builder).stencil), ElementsAre(row));
  }
}

TEST(Coverage, TheViewportAndTheScissorCountRowsFromTheTop) {
  FrameBuilder builder = Counting(4, 4);
  builder.state.viewport = Rect{1, 0, 3, 2};
  builder.state.scissor_test = true;
  builder.state.scissor = {0, 1, 3, 3};
  DrawClipSpace(builder, {-9, -9, 0, 1, 30, -9, 0, 1, -9, 30, 0, 1});
  EXPECT_THAT(Rows(Drawn(builder).stencil), ElementsAre("0000", "0110", "0000", "0000"));
}

TEST(Clipping, CornersAtInfinityGiveAQuadrant) {
  FrameBuilder builder = Counting(4, 4);
  DrawClipSpace(builder, {0, 0, 0.5F, 1, 1, 0, 0, 0, 0, 1, 0, 0});
  EXPECT_THAT(Rows(Drawn(builder).stencil), ElementsAre("0011", "0011", "0000", "0000"));
}

TEST(Clipping, ACornerBehindTheEyeGivesTheOuterRegion) {
  // The third corner projects to (0, -1), so the triangle opens upwards from its level edge.
  FrameBuilder builder = Counting(4, 4);
  builder.state.depth.clamp = true;
  DrawClipSpace(builder, {-0.5F, 0, 0, 1, 0.5F, 0, 0, 1, 0, 1, 0, -1});
  EXPECT_THAT(Rows(Drawn(builder).stencil), ElementsAre("1111", "0110", "0000", "0000"));
}

TEST(Clipping, NearAndFarCutUnlessDepthIsClamped) {
  for (const bool clamp : {false, true}) {
    FrameBuilder builder = Counting(4, 1);
    builder.state.depth = {.test = true, .compare = Compare::kAlways, .clamp = clamp};
    builder.state.depth.range_min = 0.25F;
    builder.state.depth.range_max = 0.75F;
    builder.frame().target.depth_format = DepthFormat::kD32FS8;
    builder.Triangles({{0, -1, -0.5F}, {0, 3, -0.5F}, {8, -1, 3.5F}});
    const CapturedPlanes planes = Drawn(builder);
    EXPECT_THAT(Rows(planes.stencil), ElementsAre(clamp ? "1111" : "0110"));
    const auto bits = [](float depth) { return std::bit_cast<StoredDepth>(depth); };
    EXPECT_THAT(planes.depth.pixels, ElementsAre(bits(clamp ? 0.25F : 1), bits(0.375F),
                                                 bits(0.625F), bits(clamp ? 0.75F : 1)));
  }
}

TEST(Facing, FrontIsCounterClockwiseInTheImageUnlessTurned) {
  FrameBuilder builder = Cleared(4, 1);
  builder.state.stencil = {.test = true,
                           .two_sided = true,
                           .front = {.on_pass = StencilOp::kReplace, .reference = 1},
                           .back = {.on_pass = StencilOp::kReplace, .reference = 2}};
  const auto counter_clockwise = [&](float x) { builder.Triangles({{x, 0}, {x, 2}, {x + 1, 0}}); };
  counter_clockwise(0);
  builder.state.front_face = Winding::kClockwise;
  counter_clockwise(1);
  builder.state.cull = CullMode::kBack;
  counter_clockwise(2);
  builder.state.cull = CullMode::kFront;
  builder.state.stencil.two_sided = false;
  counter_clockwise(3);
  EXPECT_THAT(Rows(Drawn(builder).stencil), ElementsAre("1201"));
}

TEST(Stencil, EachOperationGivesTheSpecifiedValue) {
  const std::vector<std::pair<StencilOp, std::vector<std::uint8_t>>> expected{
      {StencilOp::kKeep, {0, 7, 255}},        {StencilOp::kZero, {0, 0, 0}},
      {StencilOp::kReplace, {9, 9, 9}},       {StencilOp::kIncrementSaturate, {1, 8, 255}},
      {StencilOp::kInvert, {255, 248, 0}},    {StencilOp::kDecrementSaturate, {0, 6, 254}},
      {StencilOp::kIncrementWrap, {1, 8, 0}}, {StencilOp::kDecrementWrap, {255, 6, 254}}};
  for (const auto& [op, values] : expected) {
    FrameBuilder builder = Cleared(3, 1);
    builder.Add(Clear{.stencil = 7, .rect = Rect{1, 0, 1, 1}});
    builder.Add(Clear{.stencil = 255, .rect = Rect{2, 0, 1, 1}});
    builder.state.stencil = {.test = true, .front = {.on_pass = op, .reference = 9}};
    builder.Quad(builder.bounds());
    EXPECT_EQ(Drawn(builder).stencil.pixels, values) << NameOf(op);
  }
}

TEST(Stencil, TheMaskedReferenceIsOnTheLeftAndOneOperationRuns) {
  FrameBuilder builder = Cleared(3, 1);
  builder.Add(Clear{.stencil = 0xf1});
  builder.Add(Clear{.stencil = 0x03, .rect = Rect{1, 0, 2, 1}});
  builder.Add(Clear{.depth = 0, .rect = Rect{2, 0, 1, 1}});
  builder.state.depth.test = true;
  builder.state.stencil = {.test = true,
                           .front = {Compare::kLess, StencilOp::kInvert, StencilOp::kZero,
                                     StencilOp::kReplace, 0x52, 0x0f, 0x7e}};
  builder.Quad(builder.bounds());
  EXPECT_THAT(Drawn(builder).stencil.pixels, ElementsAre(0x8f, 0x53, 0x01));
}

TEST(Depth, D24IsTheNearestStepAndTheTestOffWritesNothing) {
  FrameBuilder builder = Cleared(2, 1);
  builder.Quad(builder.bounds(), 0.125F);
  builder.state.depth.test = true;
  builder.Quad({0, 0, 1, 1}, 0.25F);
  EXPECT_THAT(Drawn(builder).depth.pixels, ElementsAre(4194304, 16777215));
}

TEST(Depth, BiasAddsStepsAndTheSteepestSlope) {
  FrameBuilder builder = Cleared(1, 1);
  builder.frame().target.depth_format = DepthFormat::kD32FS8;
  builder.state.depth = {.test = true, .bias_constant = 3, .bias_slope = 2};
  builder.Triangles({{0, 0, 0.5F}, {0, 2, 0.625F}, {2, 0, 0.5625F}});
  const float expected = 0.5F + 1.0F / 32 + 1.0F / 64 + 2.0F / 16 + 3 * 0x1p-24F;
  EXPECT_EQ(Drawn(builder).depth.at(0, 0), std::bit_cast<StoredDepth>(expected));
}

TEST(Depth, BoundsLookAtTheStoredDepthAndRunNoOperation) {
  FrameBuilder builder = Counting(3, 1);
  builder.Add(Clear{.depth = 0.25F, .rect = Rect{0, 0, 1, 1}});
  builder.Add(Clear{.depth = 0.5F, .rect = Rect{1, 0, 1, 1}});
  builder.state.depth = {.bounds_test = true, .bounds_min = 0.5F, .bounds_max = 0.75F};
  builder.Quad(builder.bounds(), 0.9F);
  EXPECT_THAT(Rows(Drawn(builder).stencil), ElementsAre("010"));
}

TEST(Shading, ColoursAreInterpolatedInPerspective) {
  // Halfway across, the far end has the weight (1/2 / 3) / (1/2 + 1/2 / 3) = 1/4.
  FrameBuilder builder = Cleared(1, 1);
  builder.state.shader = Shader::kGouraud;
  builder.Triangles({{0, -1, 0.5F, 1, {0, 1, 0, 1}},
                     {0, 2, 0.5F, 1, {0, 1, 0, 1}},
                     {1, 0.5F, 0.5F, 3, {1, 0, 0, 1}}});
  EXPECT_EQ(Drawn(builder).color.at(0, 0), (Rgba8{64, 191, 0, 255}));
}

TEST(Shading, FiltersAndWrapsPickTheSpecifiedTexels) {
  const std::vector<std::pair<Sampler, std::vector<int>>> expected{
      {{0, Filter::kNearest, Wrap::kClamp}, {0, 0, 200, 200}},
      {{0, Filter::kBilinear, Wrap::kClamp}, {0, 50, 150, 200}},
      {{0, Filter::kBilinear, Wrap::kRepeat}, {50, 50, 150, 150}}};
  for (const auto& [sampler, reds] : expected) {
    FrameBuilder builder = Cleared(1, 4);
    builder.AddTexture({1, 2, {{0, 0, 0, 255}, {200, 0, 0, 255}}});
    builder.state.shader = Shader::kTexture;
    builder.state.samplers[0] = sampler;
    builder.Quad(builder.bounds());
    const Image<Rgba8> color = Drawn(builder).color;
    for (int y = 0; y < 4; ++y) EXPECT_EQ(color.at(0, y)[0], reds[y]);
  }
}

TEST(Shading, TwoTexturesMultiplyAndSeeUpdates) {
  FrameBuilder builder = Cleared(1, 1);
  builder.AddTexture({1, 1, {{255, 102, 51, 255}}});
  builder.state.samplers[1].texture = builder.AddTexture(Texture::Filled(1, 1));
  builder.Add(UpdateTexture{TextureId{1}, 0, 0, {1, 1, {{10, 100, 200, 255}}}});
  builder.state.shader = Shader::kTwoTextures;
  builder.Quad(builder.bounds());
  EXPECT_EQ(Drawn(builder).color.at(0, 0), (Rgba8{10, 40, 40, 255}));
}

TEST(Shading, ExtrusionSendsAVertexAwayFromTheLight) {
  FrameBuilder builder = Counting(4, 4);
  builder.state.shader = Shader::kExtrude;
  builder.state.light = {5, 7, 0, 1};
  DrawClipSpace(builder, {0, 0, 0.5F, 1, 4, 7, 0, 0, 5, 8, 0, 0});
  EXPECT_THAT(Rows(Drawn(builder).stencil), ElementsAre("1100", "1100", "0000", "0000"));
}

TEST(Blending, EachModeAndTheMaskGiveTheSpecifiedColour) {
  const std::vector<std::pair<Blend, Rgba8>> expected{{Blend::kOff, {255, 51, 153, 102}},
                                                      {Blend::kAdd, {255, 153, 153, 255}},
                                                      {Blend::kAlpha, {133, 82, 153, 163}},
                                                      {Blend::kMultiply, {51, 20, 153, 82}}};
  for (const auto& [blend, color] : expected) {
    FrameBuilder builder(1, 1);
    builder.Add(Clear{.color = Float4{0.2F, 0.4F, 0.6F, 0.8F}});
    builder.state.blend = blend;
    builder.state.color = {1, 0.2F, 0, 0.4F};
    builder.state.color_mask = static_cast<ColorMask>(0b1011);
    builder.Quad(builder.bounds());
    EXPECT_EQ(Drawn(builder).color.at(0, 0), color) << NameOf(blend);
  }
}

TEST(AlphaTest, ADiscardedFragmentLeavesTheStencilAlone) {
  FrameBuilder builder = Counting(2, 1);
  builder.state.alpha = {Compare::kGreater, 0.5F};
  builder.Quad({0, 0, 1, 1});
  builder.state.color[3] = 0.25F;
  builder.Quad({1, 0, 1, 1});
  EXPECT_THAT(Rows(Drawn(builder).stencil), ElementsAre("10"));
}

TEST(Commands, TheTargetStartsDirtyAndAResetMakesItSoAgain) {
  FrameBuilder builder = Cleared(2, 2);
  builder.Add(ResetDevice{});
  builder.Add(Clear{.stencil = 0x3c, .stencil_mask = 0x0f});
  const CapturedPlanes planes = Drawn(builder);
  EXPECT_THAT(planes.stencil.pixels, Each(0xac));
  EXPECT_THAT(planes.color.pixels, Each(Rgba8{204, 51, 153, 102}));
}

TEST(Commands, ADrawSeesTheBufferAsItWasWhenItWasIssued) {
  FrameBuilder builder = Counting(4, 1);
  const auto quad = [&](int x) { return builder.Vertices(QuadCorners({x, 0, 1, 1})); };
  builder.state.vertex_buffer = builder.AddBuffer({quad(0), BufferUsage::kDynamic});
  builder.Add(Draw{.count = 6});
  builder.Add(UpdateBuffer{.buffer = BufferId{1}, .data = quad(2)});
  builder.Add(Draw{.count = 6});
  EXPECT_THAT(Rows(Drawn(builder).stencil), ElementsAre("1010"));
}

TEST(Commands, OffsetsAndTheBaseVertexAddUp) {
  FrameBuilder builder = Counting(4, 1);
  std::vector<float> floats =
      builder.Vertices(QuadCorners({0, 0, 1, 1}) + QuadCorners({2, 0, 1, 1}));
  floats.insert(floats.begin(), 5, 0.0F);
  builder.state.vertex_buffer = builder.AddBuffer({floats});
  builder.state.index_buffer = builder.AddBuffer({std::vector<std::uint16_t>{0, 2, 3, 4, 5, 6, 7}});
  builder.Add(Draw{.first = 1, .count = 6, .base_vertex = 4, .vertex_offset = 5});
  EXPECT_THAT(Rows(Drawn(builder).stencil), ElementsAre("0010"));
}

}  // namespace
}  // namespace gnomon
