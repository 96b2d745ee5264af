#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "reference/base/input_error.h"
#include "reference/frame/validate.h"

namespace gnomon {
namespace {

constexpr SurfaceView kLike{SurfaceId{0}};
constexpr SurfaceView kSmaller{SurfaceId{0}, 1};
constexpr SurfaceView kDepthOnly{SurfaceId{1}};
constexpr SurfaceView kSampled{SurfaceId{2}};

std::string Complaint(std::vector<Command> commands, std::vector<Surface> more = {}) {
  commands.emplace_back(Capture{"end", {.color = true}});
  Frame frame{.target = {8, 8},
              .buffers = {{std::vector<float>(12, 1)}},
              .commands = std::move(commands),
              .surfaces = {{.width = 8, .height = 8, .levels = 2},
                           {.width = 8, .height = 8, .depth_format = DepthFormat::kD16},
                           {.width = 8, .height = 8, .samples = 4}}};
  frame.surfaces.insert(frame.surfaces.end(), more.begin(), more.end());
  try {
    Validate(frame);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

TEST(ValidateSurfaces, RefusesWhatNoApiDefines) {
  constexpr Rect kAll{0, 0, 8, 8};
  constexpr Planes kDepth{.depth = true};
  const Draw draw{.count = 3};
  const BeginPass read_only{.depth = Attachment{.view = kLike, .read_only = true}};
  const SetState fetches{{.fetch = Fetch{kLike, Plane::kDepth}}};
  const std::vector<std::pair<const char*, std::vector<Command>>> refused{
      {"no pass has begun", {EndPass{}}},
      {"holds only clears", {read_only, BreakPass{}, EndPass{}}},
      {"no attachment", {BeginPass{}, EndPass{}}},
      {"names no surface", {DiscardSurface{{SurfaceId{3}}, kDepth}}},
      {"layers leave", {DiscardSurface{{SurfaceId{0}, 0, 1, INT32_MAX}, kDepth}}},
      {"surface lacks", {BeginPass{.stencil = Attachment{kDepthOnly}}, EndPass{}}},
      {"differ in size",
       {BeginPass{.color = Attachment{{kTargetColor}}, .depth = Attachment{kSmaller}}, EndPass{}}},
      {"not attached", {read_only, Clear{.stencil = 1}, EndPass{}}},
      {"is read-only", {read_only, Clear{.depth = 1}, EndPass{}}},
      {"names Direct3D 11", {read_only, SetState{{.depth = {.test = true}}}, draw, EndPass{}}},
      {"not read-only", {BeginPass{.depth = Attachment{kLike}}, fetches, draw, EndPass{}}},
      {"scissor leaves",
       {SetState{{.scissor = kAll}}, BeginPass{.depth = Attachment{kSmaller}}, draw, EndPass{}}},
      {"pass's area",
       {BeginPass{.depth = Attachment{kLike}, .area = Rect{0, 0, 4, 4}}, draw, EndPass{}}},
      {"same format", {CopySurface{CopyCall::kCopy, kDepth, kLike, kDepthOnly, kAll, kAll}}},
      {"overlap", {CopySurface{CopyCall::kCopy, kDepth, kLike, kLike, kAll, kAll}}},
      {"odd number", {CopySurface{CopyCall::kBlit, kDepth, {}, kSmaller, kAll, {0, 0, 4, 4}}}},
      {"only a resolve", {CopySurface{CopyCall::kBlit, kDepth, kSampled, kLike, kAll, kAll}}},
      {"names its format", {UpdateSurface{.to = kLike, .texels = {.depth = {1, 1, {0}}}}}},
      {"from 0 to 1", {UpdateSurface{.to = kDepthOnly, .texels = {.depth = {1, 1, {1 << 16}}}}}},
      {"no sample", {Capture{.name = "x", .planes = kDepth, .from = kSampled, .sample = 4}}},
      {"cannot reset", {ResetDevice{}}}};
  for (const auto& [words, commands] : refused)
    EXPECT_THAT(Complaint(commands), ::testing::HasSubstr(words));
  EXPECT_EQ(Complaint({read_only, fetches, draw, EndPass{}}), "");
}

TEST(ValidateSurfaces, RefusesMoreSamplesThanTheLimit) {
  EXPECT_THAT(Complaint({}, {{.width = 8192, .height = 8192, .layers = 5}}),
              ::testing::HasSubstr("samples in its surfaces"));
}

}  // namespace
}  // namespace gnomon
