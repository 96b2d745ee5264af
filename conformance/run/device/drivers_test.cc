// Every real driver against values worked out by hand, for each command and each field of State.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <string>

#include "conformance/run/device/driver_client.h"
#include "conformance/run/device/known_drivers.h"
#include "drivers/protocol/frame_file.h"

namespace gnomon {
namespace {

using namespace std::chrono_literals;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

// A rectangle of clip space as six corners of x, y, z and w, counter-clockwise.
std::vector<float> Quad(float left, float right, float z_left, float z_right) {
  return {left, -1, z_left, 1, right, -1, z_right, 1, right, 1, z_right, 1,
          left, -1, z_left, 1, right, 1,  z_right, 1, left,  1, z_left,  1};
}

const Draw kQuad{.count = 6};
constexpr Clear kZeroes{.color = Float4{}, .depth = 0.5F, .stencil = 0};
constexpr StencilState kCount{.test = true, .front = {.on_pass = StencilOp::kIncrementWrap}};

// Stencil values 0, 1, 2 and 255 from left to right.
constexpr std::array kStencilRamp{
    Clear{.stencil = 0, .rect = Rect{0, 0, 1, 1}}, Clear{.stencil = 1, .rect = Rect{1, 0, 1, 1}},
    Clear{.stencil = 2, .rect = Rect{2, 0, 1, 1}}, Clear{.stencil = 255, .rect = Rect{3, 0, 1, 1}}};

class Drivers : public ::testing::TestWithParam<std::string> {
 protected:
  // The name after a '-' is a Mesa extension to turn off.
  static DriverLaunch Launch() {
    const std::size_t dash = GetParam().find('-');
    DriverLaunch launch = LaunchFor(GetParam().substr(0, dash), GNOMON_BINARY_DIR);
    if (dash != std::string::npos) {
      launch.environment["MESA_EXTENSION_OVERRIDE"] = GetParam().substr(dash);
    }
    return launch;
  }

  // Runs the commands on `frame`, with a capture of all planes at the end.
  CapturedPlanes After(const std::vector<Command>& commands) {
    Frame whole = frame;
    whole.commands.insert(whole.commands.end(), commands.begin(), commands.end());
    whole.commands.emplace_back(Capture{"end", {.color = true, .depth = true, .stencil = true}});
    const DriverReply reply = client.Run(whole);
    if (reply.failure) throw std::runtime_error(reply.failure->message + "\n" + reply.log);
    return reply.captures.back();
  }

  void ExpectStencil(const std::vector<Command>& commands, const std::vector<int>& expected) {
    const std::vector<std::uint8_t> stencil = After(commands).stencil.pixels;
    EXPECT_EQ(std::vector<int>(stencil.begin(), stencil.end()), expected) << Text(commands);
  }

  // A device may round a colour either way.
  void ExpectColors(const std::vector<Command>& commands, const std::vector<Rgba8>& expected) {
    const auto channels = [](const std::vector<Rgba8>& pixels) {
      std::vector<double> flat;
      for (const Rgba8& pixel : pixels) flat.insert(flat.end(), pixel.begin(), pixel.end());
      return flat;
    };
    EXPECT_THAT(channels(After(commands).color.pixels),
                Pointwise(DoubleNear(1), channels(expected)))
        << Text(commands);
  }

  void ExpectDepths(const std::vector<Command>& commands, const std::vector<double>& expected) {
    std::vector<double> depths;
    for (const StoredDepth depth : After(commands).depth.pixels) {
      depths.push_back(DepthValue(depth, DepthFormatOf(frame.target, client.info().profile)));
    }
    EXPECT_THAT(depths, Pointwise(DoubleNear(1e-6), expected)) << Text(commands);
  }

  static std::string Text(const std::vector<Command>& commands) {
    return FrameText({.commands = commands});
  }

  DriverClient client{Launch(), 120s};
  // Four pixels in a row, cleared. The quad covers them at depths 1/8, 3/8, 5/8 and 7/8.
  Frame frame{.target = {4, 1}, .buffers = {{Quad(-1, 1, 0, 1)}}, .commands = {kZeroes}};
};

TEST_P(Drivers, EachFrameStartsFromTheInitialContentsAndTheDefaultState) {
  After({SetState{{.cull = CullMode::kFront, .stencil = kCount, .color_mask = ColorMask::kNone}}});
  frame = {.target = {1, 1}, .buffers = frame.buffers};
  ExpectColors({}, {{204, 51, 153, 102}});
  ExpectColors({kQuad}, {{255, 255, 255, 255}});
  ExpectDepths({kQuad}, {0.625});
  ExpectStencil({kQuad}, {0xa5});
}

TEST_P(Drivers, DepthIsReadInItsStoredEncoding) {
  EXPECT_EQ(After({Clear{.depth = 1}}).depth.at(0, 0), 0xffffff);
  frame.target.depth_format = DepthFormat::kD32FS8;
  EXPECT_EQ(After({Clear{.depth = 1e-9F}}).depth.at(0, 0), std::bit_cast<StoredDepth>(1e-9F));
  ExpectDepths({SetState{{.depth = {.test = true}}}, kQuad}, {0.125, 0.375, 0.5, 0.5});
}

TEST_P(Drivers, RowZeroIsTheTopForClearsScissorsViewportsAndVertices) {
  frame.target = {3, 3};
  ExpectStencil({Clear{.stencil = 1, .rect = Rect{1, 0, 2, 1}}}, {0, 1, 1, 0, 0, 0, 0, 0, 0});
  ExpectStencil(
      {SetState{{.stencil = kCount, .scissor_test = true, .scissor = {0, 0, 1, 2}}}, kQuad},
      {1, 0, 0, 1, 0, 0, 0, 0, 0});
  ExpectStencil({SetState{{.stencil = kCount, .viewport = Rect{2, 1, 1, 2}}}, kQuad,
                 SetState{{.stencil = kCount, .scissor = {0, 0, 1, 1}}}, kQuad},
                {1, 1, 1, 1, 1, 2, 1, 1, 2});
  ExpectStencil({SetState{{.stencil = kCount, .scissor_test = true}}, kQuad}, std::vector(9, 0));
  const Float4x4 up{1, 0, 0, 0, 0, 1, 0, 1.25, 0, 0, 1, 0, 0, 0, 0, 1};
  ExpectStencil({SetState{{.stencil = kCount, .matrix = up}}, kQuad}, {1, 1, 1, 0, 0, 0, 0, 0, 0});
}

TEST_P(Drivers, AClearIgnoresTheStateAndLeavesItAsItWas) {
  const SetState masked{
      {.depth = {.test = true, .compare = Compare::kAlways, .write = false},
       .stencil = {.test = true, .front = {.on_pass = StencilOp::kInvert, .write_mask = 1}},
       .scissor_test = true,
       .scissor = {1, 0, 1, 1},
       .color_mask = ColorMask{2}}};
  frame.target.width = 2;
  const std::vector<Command> commands{
      masked, Clear{.color = Float4{1, 0, 0, 0}, .depth = 1, .stencil = 0xff, .stencil_mask = 0x3c},
      kQuad};
  ExpectColors(commands, {{255, 0, 0, 0}, {255, 255, 0, 0}});
  ExpectDepths(commands, {1, 1});
  ExpectStencil(commands, {0x3c, 0x3d});
}

TEST_P(Drivers, OpenGlsOwnClearObeysTheStateAndItsReferenceIsClamped) {
  frame.api = Api::kOpenGl;
  frame.target.width = 2;
  const std::vector<Command> commands{
      SetState{{.depth = {.write = false},
                .stencil = {.front = {.write_mask = 0x0f}},
                .scissor_test = true,
                .scissor = {1, 0, 1, 1},
                .color_mask = ColorMask{4}}},
      Clear{.color = Float4{1, 1, 1, 1}, .depth = 1, .stencil = 0xff, .native = true}};
  ExpectColors(commands, {{0, 0, 0, 0}, {0, 0, 255, 0}});
  ExpectDepths(commands, {0.5, 0.5});
  ExpectStencil(commands, {0, 0x0f});
  const StencilFace above{
      .compare = Compare::kEqual, .on_pass = StencilOp::kZero, .reference = 256};
  ExpectStencil(
      {Clear{.stencil = 255}, SetState{{.stencil = {.test = true, .front = above}}}, kQuad},
      {0, 0});
}

TEST_P(Drivers, EachStencilOperationActsInEachOutcome) {
  frame.commands.insert(frame.commands.end(), kStencilRamp.begin(), kStencilRamp.end());
  const std::vector<std::vector<int>> results{{0, 1, 2, 255}, {0, 0, 0, 0},    {9, 9, 9, 9},
                                              {1, 2, 3, 255}, {0, 0, 1, 254},  {255, 254, 253, 0},
                                              {1, 2, 3, 0},   {255, 0, 1, 254}};
  for (const StencilOp op : ValuesOf<StencilOp>()) {
    const StencilFace face{.on_pass = op, .reference = 9};
    ExpectStencil({SetState{{.stencil = {.test = true, .front = face}}}, kQuad},
                  results[static_cast<int>(op)]);
  }
  // Only bit 0 is compared, so the odd values fail; then the right half fails the depth test.
  const StencilFace face{.compare = Compare::kEqual,
                         .on_stencil_fail = StencilOp::kInvert,
                         .on_depth_fail = StencilOp::kIncrementWrap,
                         .on_pass = StencilOp::kReplace,
                         .reference = 0x18,
                         .read_mask = 1,
                         .write_mask = 0x0f};
  const std::vector expected{8, 14, 3, 0xf0};
  ExpectStencil(
      {SetState{{.depth = {.test = true}, .stencil = {.test = true, .front = face}}}, kQuad},
      expected);
  ExpectStencil({SetState{{.front_face = Winding::kClockwise,
                           .depth = {.test = true},
                           .stencil = {.test = true, .two_sided = true, .back = face}}},
                 kQuad},
                expected);
}

TEST_P(Drivers, EachComparisonWorksForStencilDepthAndAlpha) {
  for (const Compare compare : ValuesOf<Compare>()) {
    const int less = static_cast<int>(compare) & 1;
    const int equal = static_cast<int>(compare) >> 1 & 1;
    const int greater = static_cast<int>(compare) >> 2;
    State state{.stencil = kCount};
    state.stencil.front.compare = compare;
    state.stencil.front.reference = 1;
    ExpectStencil({kStencilRamp[1], kStencilRamp[2], SetState{state}, kQuad},
                  {greater, 1 + equal, 2 + less, greater});

    const SetState lay{{.depth = {.test = true}}};
    ExpectStencil(
        {lay, kQuad, Clear{.depth = 1, .rect = Rect{0, 0, 1, 1}},
         SetState{{.depth = {.test = true, .compare = compare}, .stencil = kCount}}, kQuad},
        {less, equal, greater, greater});

    std::vector<Command> commands;
    for (int x = 0; x < 4; ++x) {
      commands.emplace_back(SetState{{.stencil = kCount,
                                      .viewport = Rect{x, 0, 1, 1},
                                      .alpha = {compare, 0.25F * static_cast<float>(x)},
                                      .color = {1, 1, 1, 0.5}}});
      commands.emplace_back(kQuad);
    }
    ExpectStencil(commands, {greater, greater, equal, less});
  }
}

TEST_P(Drivers, FacingChoosesWhatIsCulledAndWhichStencilStateApplies) {
  frame.target.width = 2;
  frame.buffers = {{Quad(-1, 0, 0.5, 0.5)}, {Quad(1, 0, 0.5, 0.5)}};
  const auto both = [](State state) {
    std::vector<Command> commands{SetState{state}, kQuad};
    state.vertex_buffer = BufferId{1};
    commands.insert(commands.end(), {SetState{state}, kQuad});
    return commands;
  };
  StencilState stencil = kCount;
  stencil.back.on_pass = StencilOp::kDecrementWrap;
  ExpectStencil(both({.stencil = stencil}), {1, 1});
  stencil.two_sided = true;
  ExpectStencil(both({.stencil = stencil}), {1, 255});
  ExpectStencil(both({.front_face = Winding::kClockwise, .stencil = stencil}), {255, 1});
  ExpectStencil(both({.cull = CullMode::kBack, .stencil = stencil}), {1, 0});
  ExpectStencil(both({.cull = CullMode::kFront, .stencil = stencil}), {0, 255});
}

TEST_P(Drivers, DepthIsWrittenClippedClampedMappedAndBiased) {
  const auto drawn = [](DepthState depth) {
    depth.test = true;
    depth.compare = Compare::kAlways;
    return std::vector<Command>{SetState{{.depth = depth}}, kQuad};
  };
  ExpectDepths(drawn({}), {0.125, 0.375, 0.625, 0.875});
  ExpectDepths(drawn({.write = false}), {0.5, 0.5, 0.5, 0.5});
  ExpectDepths(drawn({.range_min = 0.25, .range_max = 0.75}), {0.3125, 0.4375, 0.5625, 0.6875});
  ExpectDepths(drawn({.bias_slope = 0.5, .range_max = 0.5}), {0.125, 0.25, 0.375, 0.5});
  // A device's least resolvable step may be up to twice the format's.
  const double shift = static_cast<double>(After(drawn({.bias_constant = 1000})).depth.at(0, 0)) -
                       After(drawn({})).depth.at(0, 0);
  EXPECT_THAT(shift, DoubleNear(1500, 505));

  frame.buffers = {{Quad(-1, 1, -0.5, 1.5)}};
  ExpectDepths(drawn({}), {0.5, 0.25, 0.75, 0.5});
  frame.buffers = {{Quad(-1, 1, 0, 2)}};
  ExpectDepths(drawn({.clamp = true}), {0.25, 0.75, 1, 1});
}

TEST_P(Drivers, DepthBoundsWorkWhereTheyAreReportedAndAreRefusedElsewhere) {
  State state{.depth = {.bounds_min = 0.25, .bounds_max = 0.75}, .stencil = kCount};
  frame.commands = {Clear{.depth = 1, .stencil = 0}, SetState{{.depth = {.test = true}}}, kQuad};
  ExpectStencil({SetState{state}, kQuad}, {1, 1, 1, 1});
  state.depth.test = state.depth.bounds_test = true;
  state.depth.compare = Compare::kAlways;
  if (client.info().profile.capabilities.contains(Capability::kDepthBounds)) {
    ExpectStencil({SetState{state}, kQuad}, {0, 1, 1, 0});
  } else {
    EXPECT_THROW(After({SetState{state}, kQuad}), std::runtime_error);
  }
}

TEST_P(Drivers, EachBlendUsesItsFactors) {
  frame.target.width = 1;
  const std::vector<Rgba8> results{
      {51, 102, 0, 204}, {153, 255, 255, 255}, {61, 122, 51, 184}, {20, 82, 0, 82}};
  for (const Blend blend : ValuesOf<Blend>()) {
    ExpectColors({Clear{.color = Float4{0.4F, 0.8F, 1, 0.4F}},
                  SetState{{.blend = blend, .color = {0.2F, 0.4F, 0, 0.8F}}}, kQuad},
                 {results[static_cast<int>(blend)]});
  }
}

TEST_P(Drivers, ShadersReadTheirAttributesAndTextures) {
  // Each vertex is uv1, a colour, a position and uv0. Red falls, and u0 runs from 0 to 2.
  frame.buffers = {{std::vector<float>{0.25, 0.5, 1, 1, 1, 1, -1, -1, 0, 0, 0.25,  //
                                       0.25, 0.5, 0, 1, 1, 1, 1,  -1, 0, 2, 0.25,  //
                                       0.25, 0.5, 0, 1, 1, 1, 1,  1,  0, 2, 0.25,  //
                                       0.25, 0.5, 1, 1, 1, 1, -1, 1,  0, 0, 0.25}},
                   {std::vector<std::uint16_t>{0, 1, 2, 0, 2, 3}}};
  frame.textures = {{1, 1, {{0, 255, 51, 255}}},
                    {2, 2, {{0, 200, 255, 255}, {0, 100, 255, 255}, {0, 55, 255, 255}, {}}}};
  State state{.index_buffer = BufferId{1},
              .layout = {.stride = 11, .position = 6, .position_size = 3, .color = 2, .uv0 = 9},
              .samplers = {{{.texture = TextureId{1}}}},
              .shader = Shader::kGouraud};
  const auto greens = [](const std::array<std::uint8_t, 4>& green, std::uint8_t blue = 255) {
    std::vector<Rgba8> pixels(green.size());
    for (std::size_t x = 0; x < green.size(); ++x) pixels[x] = {0, green[x], blue, 255};
    return pixels;
  };
  ExpectColors(
      {SetState{state}, kQuad},
      {{223, 255, 255, 255}, {159, 255, 255, 255}, {96, 255, 255, 255}, {32, 255, 255, 255}});
  state.shader = Shader::kTexture;
  ExpectColors({SetState{state}, kQuad}, greens({200, 100, 100, 100}));
  state.samplers[0].wrap = Wrap::kRepeat;
  ExpectColors({SetState{state}, kQuad}, greens({200, 100, 200, 100}));
  const UpdateTexture update{.texture = TextureId{1}, .x = 1, .texels = {1, 1, {{0, 7, 255, 255}}}};
  ExpectColors({SetState{state}, kQuad, update, kQuad}, greens({200, 7, 200, 7}));
  ExpectColors({SetState{state}, update, ResetDevice{}, kQuad}, greens({200, 7, 200, 7}));
  state.shader = Shader::kTwoTextures;
  ExpectColors({SetState{state}, kQuad}, greens({200, 100, 200, 100}, 51));
  // The same texture with another filter, half way from 200 to 55: a factor of one half.
  state.samplers[1] = {.texture = TextureId{1}, .filter = Filter::kBilinear};
  ExpectColors({SetState{state}, kQuad}, greens({100, 50, 100, 50}));
}

TEST_P(Drivers, OnlyTheExtrudingShaderMovesAVertexAwayFromTheLight) {
  // An edge at x = 0, and a corner at infinity: to the left as given, to the right when extruded.
  frame.buffers = {{std::vector<float>{0, -2, 0.5, 1, 0, 2, 0.5, 1, -1, 0, 0, 0}}};
  State state{.stencil = kCount, .light = {-3, 0, 0, 1}};
  ExpectStencil({SetState{state}, Draw{.count = 3}}, {1, 1, 0, 0});
  state.shader = Shader::kExtrude;
  ExpectStencil({SetState{state}, Draw{.count = 3}}, {0, 0, 1, 1});
  state.light = {-0.5, 0, 0, 0};
  ExpectStencil({SetState{state}, Draw{.count = 3}}, {0, 0, 1, 1});
}

TEST_P(Drivers, ADrawsOffsetsAddUp) {
  std::vector<float> vertices(3 + 4 * 70000);
  const std::vector<float> second_pixel = Quad(-0.5, 0, 0, 0);
  vertices.insert(vertices.end(), second_pixel.begin(), second_pixel.end());
  frame.buffers = {{vertices},
                   {std::vector<std::uint16_t>{0, 10, 11, 12, 13, 14, 15}},
                   {std::vector<std::uint32_t>{0, 0, 70000, 70001, 70002, 70003, 70004, 70005}}};
  ExpectStencil({SetState{{.stencil = kCount}}, Draw{.first = 1U << 31},
                 Draw{.first = 2, .count = 6, .base_vertex = 69998, .vertex_offset = 3},
                 SetState{{.stencil = kCount, .index_buffer = BufferId{1}}},
                 Draw{.first = 1, .count = 6, .base_vertex = 69989, .vertex_offset = 7},
                 SetState{{.stencil = kCount, .index_buffer = BufferId{2}}},
                 Draw{.first = 2, .count = 6, .vertex_offset = 3}},
                {0, 3, 0, 0});
}

TEST_P(Drivers, UpdatesReachOnlyLaterDrawsAndSurviveAReset) {
  frame.buffers = {{std::vector<float>(48), BufferUsage::kDynamic},
                   {std::vector<std::uint16_t>(7), BufferUsage::kDynamic}};
  const Draw second{.first = 6, .count = 6};
  std::vector<Command> commands{
      SetState{{.stencil = kCount}},
      UpdateBuffer{BufferId{0}, 0, Quad(-1, -0.5, 0, 0)},
      kQuad,
      UpdateBuffer{BufferId{0}, 0, Quad(-1, 0, 0, 0)},
      kQuad,
      UpdateBuffer{BufferId{0}, 24, Quad(-1, 0.5, 0, 0), UpdateMode::kNoOverwrite},
      second,
      UpdateBuffer{BufferId{1}, 1, std::vector<std::uint16_t>{6, 7, 8, 9, 10, 11}},
      SetState{{.stencil = kCount, .index_buffer = BufferId{1}}},
      Draw{.first = 1, .count = 6}};
  ExpectStencil(commands, {4, 3, 2, 0});
  commands.insert(commands.end(), {ResetDevice{}, Draw{.first = 1, .count = 6}});
  ExpectStencil(commands, {0xa6, 0xa6, 0xa6, 0xa5});
}

TEST_P(Drivers, ContentsAndStateSurviveInterruptions) {
  const SetState state{{.stencil = kCount, .scissor_test = true, .scissor = {0, 0, 3, 1}}};
  const std::vector<Command> commands{state,
                                      kQuad,
                                      BreakPass{},
                                      kQuad,
                                      EndFrame{},
                                      kQuad,
                                      Capture{"middle", {.stencil = true}},
                                      kQuad,
                                      Marker{"last"},
                                      kQuad,
                                      BreakPass{}};
  ExpectStencil(commands, {5, 5, 5, 0});
  ExpectDepths(commands, {0.5, 0.5, 0.5, 0.5});
  EXPECT_THAT(After(commands).color.at(3, 0), ElementsAre(0, 0, 0, 0));
}

INSTANTIATE_TEST_SUITE_P(, Drivers,
                         ::testing::Values("reference", "osmesa:llvmpipe", "osmesa:softpipe",
                                           "osmesa:llvmpipe-GL_ARB_clip_control"),
                         [](const auto& each) {
                           std::string name = each.param;
                           std::ranges::replace(name, ':', '_');
                           const std::size_t dash = name.find('-');
                           return dash == std::string::npos ? name
                                                            : name.replace(dash, 1, "_without_");
                         });

}  // namespace
}  // namespace gnomon
