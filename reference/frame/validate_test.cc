#include "reference/frame/validate.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

using Floats = std::vector<float>;

// Buffer 0 holds six vertices and is dynamic; buffer 1 holds indices.
Frame With(std::vector<Command> commands) {
  commands.emplace_back(Capture{"end", {.color = true}});
  return {
      .target = {8, 8},
      .buffers = {{Floats(24, 1), BufferUsage::kDynamic}, {std::vector<std::uint16_t>{0, 1, 6}}},
      .textures = {Texture::Filled(2, 2)},
      .commands = std::move(commands)};
}

std::string Complaint(const Frame& frame) {
  try {
    Validate(frame);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

TEST(Validate, AcceptsStreamingAsEnginesDoIt) {
  EXPECT_EQ(Complaint(With({UpdateBuffer{BufferId{0}, 0, Floats(12)}, Draw{0, 3},
                            UpdateBuffer{BufferId{0}, 12, Floats(12), UpdateMode::kNoOverwrite},
                            Draw{3, 3}, UpdateBuffer{BufferId{0}, 0, Floats(12)}, Draw{0, 3}})),
            "");
}

TEST(Validate, NamesTheCommandAndTheCause) {
  const Draw draw{0, 3};
  const std::vector<std::pair<std::vector<Command>, std::string>> bad{
      {{Draw{0, 9}}, "commands[0]: the draw reads past the end"},
      {{Draw{0, 3, ~0U, ~0U}}, "past the end"},
      {{Draw{0, 4}}, "multiple of 3"},
      {{SetState{{.index_buffer = BufferId{1}}}, draw}, "commands[1]: the draw reads past the end"},
      {{SetState{{.index_buffer = BufferId{0}}}, draw}, "no buffer of indices"},
      {{SetState{{.vertex_buffer = BufferId{2}}}, draw}, "no buffer of vertices"},
      {{SetState{{.layout = {.color = 1}, .shader = Shader::kGouraud}}, draw},
       "outside the vertex"},
      {{SetState{{.samplers = {{{TextureId{1}}}}, .shader = Shader::kTexture}}, draw},
       "names no texture"},
      {{SetState{{.viewport = Rect{4, 0, 5, 8}}}}, "viewport"},
      {{SetState{{.scissor = {1, 1, std::numeric_limits<int>::max(), 1}}}}, "scissor"},
      {{SetState{{.stencil = {.back = {.reference = 256}}}}}, "above 255"},
      {{SetState{{.depth = {.range_min = 1, .range_max = 0}}}}, "depth range"},
      {{SetState{{.matrix = {std::numeric_limits<float>::quiet_NaN()}}}}, "not finite"},
      {{Clear{}}, "no plane"},
      {{Clear{.depth = 2}}, "from 0 to 1"},
      {{Clear{.depth = 1, .native = true}}, "names its API"},
      {{UpdateBuffer{BufferId{0}, 0, Floats(12)}, Draw{3, 3}}, "discarded"},
      {{draw, UpdateBuffer{BufferId{0}, 8, Floats(8), UpdateMode::kNoOverwrite}}, "overwrites"},
      {{UpdateBuffer{BufferId{0}, 20, Floats(8)}}, "leaves the buffer"},
      {{UpdateBuffer{BufferId{1}, 0, std::vector<std::uint16_t>{0}}}, "not dynamic"},
      {{UpdateTexture{TextureId{0}, 1, 1, Texture::Filled(2, 1)}}, "leaves the texture"},
      {{Capture{"../x", {.color = true}}}, "letters, digits"},
      {{Capture{"end", {.color = true}}}, "same name"}};
  for (const auto& [commands, complaint] : bad) {
    EXPECT_THAT(Complaint(With(commands)), ::testing::HasSubstr(complaint));
  }
}

TEST(Validate, RefusesAnOversizedTargetAndAFrameThatShowsNothing) {
  EXPECT_EQ(Complaint({.target = {8193, 1}}), "target: width and height must be from 1 to 8192");
  EXPECT_EQ(Complaint({.target = {8, 8}}), "the frame captures nothing");
}

}  // namespace
}  // namespace gnomon
