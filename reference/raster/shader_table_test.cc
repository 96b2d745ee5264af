#include "reference/frame/phong.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>
#include <numbers>

#include "reference/base/input_error.h"
#include "reference/frame/capabilities.h"
#include "reference/frame/validate.h"
#include "reference/lattice/builder.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

using Color4 = std::array<double, 4>;

auto Refuses(const char* cause) { return ThrowsMessage<InputError>(HasSubstr(cause)); }

// A grey quad over all of 4 by 4 pixels. Floats 8 and 9 of a vertex run from 0 to 1 across it.
Frame QuadCalling(std::optional<ShaderCall> call) {
  FrameBuilder builder(4, 4);
  builder.state.color = {0.2F, 0.2F, 0.2F, 1};
  Draw draw = builder.Store(QuadCorners(builder.bounds()));
  draw.shader = std::move(call);
  builder.Add(draw);
  return builder.Finish();
}

Color4 Unchanged(const ShaderInput& input) { return input.color; }

TEST(ShaderTable, GivesAShaderItsColourVaryingsConstantsAndOwnData) {
  const double own = 0.6;
  ShaderTable table;
  table.Register("mine", {.shade =
                              [own](const ShaderInput& in) {
                                return Color4{in.color[0], in.varyings[1], in.constants[0], own};
                              },
                          .varyings = 2,
                          .constants = 1});
  const Frame frame = QuadCalling(ShaderCall{"mine", 8, 2, {0.4F}});
  const Rgba8 pixel = Rasterize(frame, {.shaders = &table})[0].color.at(1, 2);
  EXPECT_THAT(pixel, ::testing::ElementsAre(51, ::testing::_, 102, 153));
  EXPECT_NEAR(pixel[1], 255 * 2.5 / 4, 8);  // The quad's corners lie a little off the target's.

  table.Unregister("mine");
  EXPECT_THAT([&] { Rasterize(frame, {.shaders = &table}); }, Refuses("is not registered"));
}

TEST(ShaderTable, ClampsWhatAShaderGives) {
  ShaderTable table;
  table.Register("wild", {.shade = [](const ShaderInput& /*input*/) {
                   using Limits = std::numeric_limits<double>;
                   return Color4{-3, Limits::quiet_NaN(), Limits::infinity(), 7};
                 }});
  EXPECT_EQ(Rasterize(QuadCalling(ShaderCall{"wild"}), {.shaders = &table})[0].color.at(1, 1),
            (Rgba8{0, 0, 255, 255}));
}

TEST(ShaderTable, RefusesMistakes) {
  ShaderTable table;
  EXPECT_THAT([&] { table.Register("phong", {Unchanged}); }, Refuses("already registered"));
  EXPECT_THAT([&] { table.Register("a", {}); }, Refuses("has no function"));
  EXPECT_THAT([&] { table.Register("a", {Unchanged, 33}); }, Refuses("0 to 32 varyings"));
  EXPECT_THAT([&] { table.Unregister("phong"); }, Refuses("is built in"));
  EXPECT_THAT([&] { table.Unregister("a"); }, Refuses("is not registered"));
  EXPECT_THAT([] { Validate(QuadCalling(ShaderCall{"phong", 0, 12})); }, Refuses("constants: 1"));
  EXPECT_THAT([] { Validate(QuadCalling(ShaderCall{"a", 11, 2})); }, Refuses("outside the vertex"));
  EXPECT_THAT([] { Validate(QuadCalling(ShaderCall{"a b"})); }, Refuses("letters, digits"));
}

TEST(ShaderTable, SaysWhatDevicesCanRun) {
  const DeviceProfile device{.api = Api::kOpenGl, .capabilities = {Capability::kD24S8}};
  const Frame phong = QuadCalling(ShaderCall{"phong", 0, 12, {8}});
  EXPECT_EQ(OracleOnlyShader(phong), "phong");
  EXPECT_EQ(ForDevices(phong), phong);
  EXPECT_EQ(WhyUnsupported(phong, device), "needs table_shaders");
  EXPECT_EQ(WhyUnsupported(phong, OracleProfile()), std::nullopt);
  EXPECT_EQ(WhyUnsupported(QuadCalling(ShaderCall{"fixed"}), device), std::nullopt);

  const Frame mine = QuadCalling(ShaderCall{"mine"});
  EXPECT_EQ(WhyUnsupported(mine, OracleProfile()),
            "needs the shader \"mine\", which is not built in");
  ShaderTable table;
  table.Register("mine", {.shade = Unchanged, .runs_on_devices = true});
  EXPECT_EQ(OracleOnlyShader(mine, table), std::nullopt);
  EXPECT_EQ(ForDevices(mine, table), QuadCalling(std::nullopt));
}

// The rasterizer's own colour is the truth for a varying that reads the same floats.
TEST(ShaderTable, InterpolatesVaryingsAsColoursOnBothPathsThroughClipping) {
  ShaderTable table;
  table.Register("copy", {.shade =
                              [](const ShaderInput& in) {
                                return Color4{in.varyings[0], in.varyings[1], in.varyings[2], 1};
                              },
                          .varyings = 3});
  FrameBuilder builder(40, 70);
  builder.state.shader = Shader::kGouraud;
  builder.Triangles({{-300, 3, 0.5F, 1, {1, 0, 0.1F, 1}},
                     {38, 5, -0.4F, 3, {0, 1, 0.3F, 1}},
                     {30, 90, 0.7F, 7, {0.3F, 0, 1, 1}}});
  Frame frame = builder.Finish();
  const Captures expected = Rasterize(frame);
  for (Command& command : frame.commands) {
    if (auto* draw = std::get_if<Draw>(&command)) draw->shader = ShaderCall{"copy", 4, 3};
    if (auto* set = std::get_if<SetState>(&command)) set->state.shader = Shader::kFlat;
  }
  EXPECT_TRUE(Rasterize(frame, {.path = RasterPath::kPlain, .shaders = &table}) == expected);
  EXPECT_TRUE(Rasterize(frame, {.threads = 3, .shaders = &table}) == expected);
}

TEST(Phong, FollowsTheCosinesOfTheLightAndOfItsMirrorImage) {
  // The light is 60 degrees to one side of the normal, and the eye 30 degrees to the other.
  const double root = std::numbers::sqrt3;
  std::array<double, 12> varyings{0, 0, 5, root, 0, 1, -1, 0, root, 0, 0.5, 1};
  const std::array constants{6.0F};
  const ShaderInput input{{0.8, 0.4, 0, 0.3}, varyings, constants};
  EXPECT_THAT(ShadePhong(input), ::testing::Pointwise(::testing::DoubleNear(1e-12),
                                                      {0.4, 0.2 + 27.0 / 128, 27.0 / 64, 0.3}));
  varyings[5] = -0.01;
  EXPECT_EQ(ShadePhong(input), (Color4{0, 0, 0, 0.3}));
}

}  // namespace
}  // namespace gnomon
