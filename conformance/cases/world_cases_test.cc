#include "conformance/cases/catalogue.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <string>

#include "conformance/judge/judge.h"
#include "reference/base/input_error.h"
#include "reference/base/scratch_folder.h"
#include "reference/frame/capabilities.h"
#include "reference/frame/validate.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

std::vector<Case> Stored() { return WorldCases(GNOMON_SOURCE_DIR "/conformance/scenes"); }

std::string SceneOf(const Case& each) { return each.name.substr(0, each.name.rfind('.')); }

struct StencilPasses {
  int start_value = 0;  // The greatest.
  bool z_pass = false;
  bool z_fail = false;
  friend bool operator==(const StencilPasses&, const StencilPasses&) = default;
};

StencilPasses StencilPassesOf(const Frame& frame) {
  StencilPasses found;
  for (const Command& command : frame.commands) {
    if (const auto* clear = std::get_if<Clear>(&command)) {
      found.start_value = std::max<int>(found.start_value, clear->stencil.value_or(0));
    }
    const auto* set = std::get_if<SetState>(&command);
    if (set == nullptr || set->state.color_mask != ColorMask::kNone) continue;
    if (!set->state.depth.test || set->state.depth.write) continue;
    found.z_pass |= set->state.stencil.front.on_pass != StencilOp::kKeep;
    found.z_fail |= set->state.stencil.front.on_depth_fail != StencilOp::kKeep;
  }
  return found;
}

TEST(WorldCases, AreNamedAfterTheirFilesAndMethods) {
  const ScratchFolder folder;
  folder.Write("b.json", R"({"description": "Why.", "shadow": {"method": "z-fail"}})");
  folder.Write("a.json", R"({"description": "Why."})");
  folder.Write("notes.txt", "Not a scene.");
  const std::vector<Case> cases = WorldCases(folder.path());
  const auto named = [](const char* name) { return Field(&Case::name, name); };
  EXPECT_THAT(cases, ElementsAre(named("world.a.auto"), named("world.a.auto-culled"),
                                 named("world.a.z-fail-culled"), named("world.a.z-pass-culled"),
                                 named("world.b.z-fail"), named("world.b.z-fail-culled"),
                                 named("world.b.z-pass-culled")));
  EXPECT_THAT(cases, Each(Field(&Case::purpose, "Why.")));
}

TEST(WorldCases, RefuseAMissingFolderAndAFileThatCannotNameACase) {
  const ScratchFolder folder;
  EXPECT_THAT([&] { WorldCases(folder.path() / "absent"); },
              ThrowsMessage<InputError>(HasSubstr("absent: ")));
  folder.Write("My scene.json", "{}");
  EXPECT_THAT([&] { WorldCases(folder.path()); },
              ThrowsMessage<InputError>(HasSubstr("My scene.json: ")));
}

TEST(WorldCases, AreValidDistinctAndRunnableWithoutCapabilitiesWhenCulled) {
  std::vector<Frame> frames;
  for (const Case& each : Stored()) {
    SCOPED_TRACE(each.name);
    Frame frame = each.build();
    EXPECT_NO_THROW(Validate(frame));
    EXPECT_THAT(each.purpose, Not(IsEmpty()));
    std::set<Capability> needs = RequiredCapabilities(frame);
    if (each.name.starts_with("world.radius_")) {
      EXPECT_EQ(needs.erase(Capability::kScissor), 1);
      needs.erase(Capability::kDepthBounds);
    }
    EXPECT_EQ(needs.empty(), each.name.ends_with("-culled") || each.name.ends_with(".planar"));
    EXPECT_EQ(std::ranges::count(frames, frame), 0);
    frames.push_back(std::move(frame));
  }
  EXPECT_GE(frames.size(), 60);
}

TEST(WorldCases, OfOneSceneHaveTheSameCaptures) {
  const std::vector<Case> cases = Stored();
  Captures first;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Captures captures = Rasterize(cases[i].build());
    if (i == 0 || SceneOf(cases[i]) != SceneOf(cases[i - 1])) first = captures;
    EXPECT_TRUE(captures == first) << cases[i].name;
  }
}

TEST(WorldCases, UseTheMethodsThatTheyAreMeantTo) {
  std::map<std::string, StencilPasses> passes;
  for (const Case& each : Stored()) {
    // These are no closed volumes, so they have no method.
    if (SceneOf(each) == "world.planar" || SceneOf(each) == "world.wood_volume_in_stencil")
      continue;
    const StencilPasses& found = passes[each.name] = StencilPassesOf(each.build());
    EXPECT_EQ(found.z_pass, each.name.find(".z-fail") == std::string::npos) << each.name;
    EXPECT_TRUE(found.z_fail || !each.name.ends_with(".auto")) << each.name;
  }
  EXPECT_EQ(passes.at("world.camera_in_volume.z-pass"), (StencilPasses{1, true, false}));
  EXPECT_EQ(passes.at("world.camera_in_three_volumes.z-pass"), (StencilPasses{3, true, false}));
  EXPECT_EQ(passes.at("world.looking_at_light.z-pass"), (StencilPasses{1, true, false}));
  EXPECT_EQ(passes.at("world.light_in_solid.z-pass"), (StencilPasses{1, true, false}));
  EXPECT_EQ(passes.at("world.volume_cuts_near_plane.z-pass"), (StencilPasses{0, true, true}));
}

TEST(WorldCases, LeaveFewPixelsFree) {
  const std::vector<Case> cases = Stored();
  double sum_at_8 = 0;
  double sum_at_4 = 0;
  for (const Case& each : cases) {
    const Frame frame = each.build();
    const Captures captures = Rasterize(frame);
    DeviceProfile profile = OracleProfile();
    const Judgement at_8 = Judge(frame, profile, captures);
    profile.subpixel_bits = 4;
    const Judgement at_4 = Judge(frame, profile, captures);
    EXPECT_TRUE(at_8.findings.empty() && at_4.findings.empty()) << each.name;
    EXPECT_LE(at_8.free_pixel_share, 0.03) << each.name;
    sum_at_8 += at_8.free_pixel_share;
    sum_at_4 += at_4.free_pixel_share;
  }
  EXPECT_LE(sum_at_8 / static_cast<double>(cases.size()), 0.003);
  EXPECT_LE(sum_at_4 / static_cast<double>(cases.size()), 0.01);
}

}  // namespace
}  // namespace gnomon
