#include "drivers/protocol/frame_file.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "drivers/protocol/messages.h"
#include "reference/base/input_error.h"
#include "reference/base/scratch_folder.h"
#include "reference/frame/playback.h"
#include "reference/frame/state_fields.h"

namespace gnomon {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

// Users keep files like this one, so it must read the same in every later version.
constexpr std::string_view kStoredText = R"({
  "version": 1,
  "api": "opengl",
  "target": {"width": 8, "height": 4, "depth_format": "d32fs8"},
  "buffers": [
    {"usage": "dynamic", "data": {"float32": [0.1, -0.0, 1e-10, 1]}},
    {"data": {"uint16": [0, 0, 0]}},
    {"data": {"uint32": [70000]}}
  ],
  "textures": [
    {"width": 2, "height": 1, "pixels": [1, 2, 3, 4, 5, 6, 7, 8]}
  ],
  "commands": [
    {"clear": {"color": [0, 0.5, 0, 1], "rect": [1, 2, 3, 1], "stencil": 128, "stencil_mask": 15}},
    {"clear": {"depth": 1, "native": true}},
    {"marker": {"name": "a \"span\""}},
    {"set_state": {"color_mask": "rb", "index_buffer": 1, "stencil.back.on_pass": "decr_wrap"}},
    {"draw": {"count": 3}},
    {"set_state": {"depth.bias_constant": -2, "index_buffer": null}},
    {"update_buffer": {"buffer": 0, "mode": "discard", "offset": 1, "data": {"float32": [2]}}},
    {"update_texture": {"texture": 0, "x": 1, "texels": {"width": 1, "height": 1, "pixels": [9, 8, 7, 6]}}},
    {"break_pass": {}},
    {"end_frame": {}},
    {"reset_device": {}},
    {"capture": {"name": "end", "planes": ["color", "stencil"]}}
  ]
}
)";

Frame StoredFrame() {
  const State first{.stencil = {.back = {.on_pass = StencilOp::kDecrementWrap}},
                    .color_mask = ColorMask{5},
                    .index_buffer = BufferId{1}};
  State second = first;
  second.depth.bias_constant = -2;
  second.index_buffer.reset();
  return {.target = {8, 4, DepthFormat::kD32FS8},
          .api = Api::kOpenGl,
          .buffers = {{std::vector{0.1F, -0.0F, 1e-10F, 1.0F}, BufferUsage::kDynamic},
                      {std::vector<std::uint16_t>{0, 0, 0}},
                      {std::vector<std::uint32_t>{70000}}},
          .textures = {{2, 1, {{1, 2, 3, 4}, {5, 6, 7, 8}}}},
          .commands = {
              Clear{.color = Float4{0, 0.5, 0, 1},
                    .stencil = 128,
                    .rect = Rect{1, 2, 3, 1},
                    .stencil_mask = 15},
              Clear{.depth = 1, .native = true}, Marker{"a \"span\""}, SetState{first},
              Draw{.count = 3}, SetState{second}, UpdateBuffer{BufferId{0}, 1, std::vector{2.0F}},
              UpdateTexture{TextureId{0}, 1, 0, {1, 1, {{9, 8, 7, 6}}}}, BreakPass{}, EndFrame{},
              ResetDevice{}, Capture{"end", {.color = true, .stencil = true}}}};
}

std::string Edited(std::string_view from, std::string_view to) {
  std::string text(kStoredText);
  return text.replace(text.find(from), from.size(), to);
}

TEST(FrameFile, AStoredFileKeepsItsMeaningAndItsSpelling) {
  EXPECT_EQ(ParseFrameText(kStoredText), StoredFrame());
  EXPECT_EQ(FrameText(StoredFrame()), kStoredText);
}

TEST(FrameFile, TheStateThatAFileLeavesOutIsFixedForEver) {
  const Frame frame = ParseFrameText(R"({"version": 1, "target": {"width": 1, "height": 1},
    "commands": [{"set_state": {
      "cull": "none", "front_face": "ccw", "depth.test": false, "depth.compare": "less",
      "depth.write": true, "depth.clamp": false, "depth.bias_constant": 0, "depth.bias_slope": 0,
      "depth.bounds_test": false, "depth.bounds_min": 0, "depth.bounds_max": 1,
      "depth.range_min": 0, "depth.range_max": 1, "stencil.test": false, "stencil.two_sided": false,
      "stencil.front.compare": "always", "stencil.front.on_stencil_fail": "keep",
      "stencil.front.on_depth_fail": "keep", "stencil.front.on_pass": "keep",
      "stencil.front.reference": 0, "stencil.front.read_mask": 255, "stencil.front.write_mask": 255,
      "stencil.back.compare": "always", "stencil.back.on_stencil_fail": "keep",
      "stencil.back.on_depth_fail": "keep", "stencil.back.on_pass": "keep",
      "stencil.back.reference": 0, "stencil.back.read_mask": 255, "stencil.back.write_mask": 255,
      "viewport": null, "scissor_test": false, "scissor": [0, 0, 0, 0], "alpha.compare": "always",
      "alpha.reference": 0, "color_mask": "rgba", "blend": "off", "vertex_buffer": 0,
      "index_buffer": null, "layout.stride": 4, "layout.position": 0, "layout.position_size": 4,
      "layout.color": 0, "layout.uv0": 0, "layout.uv1": 0,
      "sampler0.texture": 0, "sampler0.filter": "nearest", "sampler0.wrap": "clamp",
      "sampler1.texture": 0, "sampler1.filter": "nearest", "sampler1.wrap": "clamp",
      "shader": "flat", "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1],
      "color": [1, 1, 1, 1], "light": [0, 0, 0, 1]}},
      {"capture": {"name": "a", "planes": ["depth"]}}]})");
  EXPECT_EQ(std::get<SetState>(frame.commands[0]), SetState{});
}

// Gives a field of State a random value, within what a 64 by 64 OpenGL frame permits.
class Mutator {
 public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  int Below(std::size_t limit) { return static_cast<int>(random_() % limit); }

  void Change(bool& field) { field = Below(2) == 0; }
  void Change(int& field) { field = Below(2000) - 1000; }
  void Change(BufferId& field) { field = BufferId{Below(2000) - 1000}; }
  void Change(TextureId& field) { field = TextureId{Below(2000) - 1000}; }
  void Change(std::uint8_t& field) { field = Below(256); }
  void Change(std::uint32_t& field) { field = Below(1U << 31); }
  void Change(float& field) { field = std::bit_cast<float>(Below(std::bit_cast<int>(1.0F))); }
  void Change(ColorMask& field) { field = static_cast<ColorMask>(Below(16)); }
  void Change(Rect& field) { field = {Below(32), Below(32), 1 + Below(32), 1 + Below(32)}; }

  void Change(Fetch& field) {
    field = {.plane = Below(2) == 0 ? Plane::kDepth : Plane::kStencil};
    Change(field.dx);
    Change(field.dy);
    Change(field.lit);
    Change(field.swizzle[Below(4)]);
  }

  template <NamedEnum Enum>
  void Change(Enum& field) {
    field = static_cast<Enum>(Below(NamesOf(field).size()));
  }

  template <std::size_t Size>
  void Change(std::array<float, Size>& field) {
    Change(field[Below(Size)]);
  }

  template <class Value>
  void Change(std::optional<Value>& field) {
    Change(field.emplace());
    if (Below(3) == 0) field.reset();
  }

 private:
  std::mt19937 random_;
};

Frame RandomFrame(unsigned seed) {
  Mutator mutator(seed);
  Frame frame = StoredFrame();
  frame.target = {64, 64};
  State state;
  for (int i = 0; i < 10; ++i) {
    ForEachField(
        [&](std::string_view /*key*/, auto& field) {
          if (mutator.Below(4) == 0) mutator.Change(field);
        },
        state);
    DepthState& depth = state.depth;
    if (depth.range_min > depth.range_max) std::swap(depth.range_min, depth.range_max);
    if (depth.bounds_min > depth.bounds_max) std::swap(depth.bounds_min, depth.bounds_max);
    state.light[3] = std::round(state.light[3]);
    frame.commands.emplace_back(SetState{state});
  }
  return frame;
}

TEST(FrameFile, RandomStatesSurviveTheFileAndTheWire) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    const Frame frame = RandomFrame(seed);
    EXPECT_EQ(ParseFrameText(FrameText(frame)), frame);
    const std::string message = EncodeRequest(1, RunRequest{frame});
    EXPECT_EQ(std::get<RunRequest>(DecodeRequest(message.substr(kHeaderBytes)).content).frame,
              frame);
  }
}

TEST(FrameFile, EveryKindOfFloatKeepsItsBits) {
  using Limits = std::numeric_limits<float>;
  // The shortest spelling of 7.038531e-26 is its neighbour when read by way of a double.
  std::vector floats{-0.0F,         7.038531e-26F,        Limits::max(), Limits::lowest(),
                     Limits::min(), Limits::denorm_min(), 16777216.0F,   -9.007199e15F};
  std::mt19937 random(1);
  while (floats.size() < 20000) {
    const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
    if (std::isfinite(value)) floats.push_back(value);
  }
  Frame frame = StoredFrame();
  frame.buffers.push_back({floats});
  frame.commands.emplace_back(SetState{{.light = {-0.0F, 0, 0, 1}}});

  const Frame read = ParseFrameText(FrameText(frame));

  EXPECT_TRUE(std::ranges::equal(BytesOf(read.buffers[3].data), BytesOf(frame.buffers[3].data)));
  EXPECT_TRUE(std::signbit(std::get<SetState>(read.commands.back()).state.light[0]));
}

TEST(FrameFile, EachMistakeIsNamedWithItsPlace) {
  const std::vector<std::array<std::string_view, 3>> mistakes{
      {R"("version": 1)", R"("version": 2, "new": 0)",
       "version: 2 needs a newer gnomon; this one reads 1"},
      {R"("version": 1,)", "", R"(the key "version" is missing)"},
      {R"("textures")", R"("texture")",
       R"(unknown key "texture"; the nearest known one is "textures")"},
      {R"("width": 8)", R"("width": "8")", "target.width: expected a whole number"},
      {R"("width": 8)", R"("width": 8193)", "target: width and height must be from 1 to 8192"},
      {R"("d32fs8")", "32", R"(target.depth_format: expected one of "d24s8", "d32fs8", "d16s8",)"},
      {"1e-10", "1e39", "buffers[0].data.float32[2]: expected a number in the range of a 32-bit"},
      {"1e-10", "null", "buffers[0].data.float32[2]: expected a number, found null"},
      {"[0, 0, 0]", "[0, 0, 65536]", "buffers[1].data.uint16[2]: expected a whole number from 0"},
      {"[70000]", "70000", "buffers[2].data.uint32: expected a list, found 70000"},
      {"7, 8]", "7]", "textures[0].pixels: its length, 7, is not a multiple of 4"},
      {R"("width": 2)", R"("width": 3)", "textures[0]: 3 by 1 is 3 pixels, but it has 2"},
      {"[1, 2, 3, 1]", "[1, 2]", "commands[0].clear.rect: expected 4 numbers, found a list of 2"},
      {"true", "1", "commands[1].clear.native: expected true or false, found 1"},
      {R"("rb")", R"("red")", R"(commands[3].set_state.color_mask: expected letters of "rgba")"},
      {"back.on_pass", "back.on_pas",
       R"(commands[3].set_state: unknown key "stencil.back.on_pas"; the nearest known one is "stencil.back.on_pass")"},
      {R"("count": 3)", R"("count": 1.5)", "commands[4].draw.count: expected a whole number"},
      {R"("count": 3)", R"("count": -3)", "commands[4].draw.count: expected a whole number"},
      {R"("count": 3)", R"("count": 3, "count": 6)",
       R"(commands[4].draw: the key "count" appears twice)"},
      {R"("count": 3)", R"("count": 6)", "commands[4]: the draw reads past the end of a buffer"},
      {R"("count": 3})", R"("count": 3}, "end_frame": {})", "commands[4]: expected exactly one of"},
      {R"("break_pass": {})", R"("break_pass": 0)", "commands[8].break_pass: expected an object"},
      {R"("end")", "7", "commands[11].capture.name: expected text in quotes, found 7"},
      {R"("opengl",)", R"("opengl")", "line 4, column 10: not valid JSON"},
  };
  for (const auto& [from, to, message] : mistakes) {
    EXPECT_THAT([&] { ParseFrameText(Edited(from, to)); },
                ThrowsMessage<InputError>(StartsWith(message)));
  }
}

TEST(FrameFile, AShaderCallSurvivesTheFileAndTheWire) {
  Frame frame = StoredFrame();
  std::get<Draw>(frame.commands[4]).shader = ShaderCall{"mine", 1, 2, {0.1F, 3}};
  const std::string text = Edited(
      R"("count": 3})",
      R"("count": 3, "shader": {"constants": [0.1, 3], "first_varying": 1, "name": "mine", "varyings": 2}})");
  EXPECT_EQ(FrameText(frame), text);
  EXPECT_EQ(ParseFrameText(text), frame);
  const std::string message = EncodeRequest(1, RunRequest{frame});
  EXPECT_EQ(std::get<RunRequest>(DecodeRequest(message.substr(kHeaderBytes)).content).frame, frame);
}

TEST(FrameFile, DeepNestingIsRefused) {
  EXPECT_THAT([] { ParseFrameText(std::string(1 << 20, '[')); },
              ThrowsMessage<InputError>(HasSubstr("nest more than 16 deep")));
}

TEST(FrameFile, AByteOrderMarkCarriageReturnsAndCommentsChangeNothing) {
  const ScratchFolder folder;
  const auto path = folder.Write(
      "caf\xc3\xa9.JSON", "\xef\xbb\xbf" + Edited("\n", "\r\n // The reduced case.\r\n") + "\r\n");
  EXPECT_TRUE(IsFrameFile(path));
  EXPECT_EQ(ReadFrameFile(path), StoredFrame());
}

TEST(FrameFile, ATruncatedFrameIsStillToldFromAScene) {
  const ScratchFolder folder;
  const auto cut = folder.Write("cut.json", kStoredText.substr(0, kStoredText.size() - 20));
  EXPECT_TRUE(IsFrameFile(cut));
  EXPECT_THAT([&] { ReadFrameFile(cut); },
              ThrowsMessage<InputError>(StartsWith(cut.string() + ": line 25, column")));
  EXPECT_FALSE(IsFrameFile(folder.Write("scene.json", R"({"objects": [{"commands": 1}]})")));
  EXPECT_FALSE(IsFrameFile(folder.Write("empty.json", "")));
}

}  // namespace
}  // namespace gnomon
