// Every listed fault, in front of the oracle, from cases that catch it.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <ostream>
#include <string_view>

#include "conformance/faults/fault.h"
#include "conformance/run/selection.h"
#include "conformance/triage/explanation.h"
#include "conformance/triage/reduction.h"
#include "conformance/triage/test_support.h"
#include "reference/frame/playback.h"

namespace gnomon {
namespace {

struct Start {
  std::string_view fault{};
  std::string_view lattice{};
  std::string_view world{};  // Empty if no world case catches the fault.
};

constexpr auto kStarts = std::to_array<Start>({
    {"F1", "facing.two_sided.cull_back.cw", "world.duplicated_faces.z-fail"},
    {"F2", "engine.from_128.z-fail", "world.box.z-fail"},
    {"F3", "engine.from_128.z-fail", "world.box.z-fail"},
    {"F4", "engine.from_0_saturating", "world.box.z-fail"},
    {"F5", "engine.from_0_saturating", "world.box.z-fail-culled"},
    {"F6", "stencil.per_face.write_mask"},
    {"F7", "stencil.per_face.read_mask"},
    {"F8", "engine.from_0_saturating", "world.box.z-fail-culled"},
    {"F9", "engine.from_255", "world.box.z-fail-culled"},
    {"F10", "stencil.limits.saturating"},
    {"F11", "clear.keeps_state.masks", "world.planar.planar"},
    {"F12", "clear.keeps_state.masks", "world.planar.planar"},
    {"F13", "stencil.reference.above_255.d3d11"},
    {"F14", "stencil.depth_test_off", "world.duplicated_faces.z-fail"},
    {"F15", "clear.masked.all_planes", "world.planar.planar"},
    {"F16", "clear.masked.all_planes", "world.planar.planar"},
    {"F17", "engine.scissored.z-fail"},
    {"F18", "clear.format.d24s8"},
    {"F19", "engine.from_0_saturating", "world.box.z-fail"},
    {"F20", "engine.scissored.z-fail", "world.far_plane.z-fail"},
    {"F21", "engine.from_0_saturating", "world.far_plane.z-fail"},
    {"F22", "engine.from_128.z-fail", "world.camera_in_three_volumes.z-pass"},
    {"F23", "engine.from_0_saturating", "world.box.z-fail"},
    {"F24", "engine.interrupted.end_frame", "world.box.z-fail"},
    {"F25", "clear.keeps_state.masks"},
    {"F26", "stencil.per_face.write_mask"},
    {"F27", "buffer.alternating.buffers", "world.box.z-fail"},
    {"F28", "buffer.lost.default_pool"},
    {"F29", "engine.from_0_saturating", "world.box.z-fail"},
    {"F30", "engine.from_0_saturating", "world.box.z-fail"},
    {"F31", "shading.alpha.cut_out.depth_write_off"},
    {"F32", "depth.bounds.depth_test_off"},
    {"F33", "depth.bias.constant.farther"},
    {"F34", "depth.bias.slope.farther"},
    {"F35", "relied_on.same_depth.color_off", "world.box.z-fail"},
    {"F36", "depth.clamp.far"},
    {"F37", "depth.clamp.to_range"},
    {"F38", "geometry.w_near_zero.depth"},
    {"F39", "buffer.index32.high"},
    {"F40", "ties.rule.square"},
});

// A command with all that decides what it does.
struct Act {
  Command command{};
  State state{};
  std::vector<std::size_t> vertices{};

  friend bool operator==(const Act&, const Act&) = default;
};

std::vector<Act> ActsOf(const Frame& frame) {
  std::vector<Act> acts;
  Playback playback(frame);
  for (const Command& command : frame.commands) {
    playback.Apply(command);
    if (std::holds_alternative<SetState>(command)) continue;
    Act& act = acts.emplace_back(Act{command});
    const auto* draw = std::get_if<Draw>(&command);
    if (draw == nullptr) continue;
    act.state = playback.state();
    const VertexFetch fetch(playback, *draw);
    for (std::size_t i = 0; i < draw->count; ++i) act.vertices.push_back(fetch.VertexAt(i));
  }
  return acts;
}

// From the rewrite alone, with no pixel drawn: whether the command adds anything but itself.
bool Touches(const Fault& fault, const Frame& frame, std::size_t command) {
  const auto acts = [&](std::size_t count, bool faulty) {
    Frame prefix = frame;
    prefix.commands.resize(count);
    prefix.commands.emplace_back(Capture{"last", {.stencil = true}});
    return ActsOf(faulty ? fault.rewrite(prefix) : prefix);
  };
  std::vector<Act> untouched = acts(command, true);
  untouched.insert(untouched.end() - 1, acts(command + 1, false).end()[-2]);
  return acts(command + 1, true) != untouched;
}

void Check(const Fault& fault, std::string_view name) {
  SCOPED_TRACE(fault.name + " on " + std::string(name));
  static const std::vector<Case> cases = Catalogue(GNOMON_SOURCE_DIR "/conformance/scenes");
  const Frame frame = BuildFrame(MatchCases(cases, {std::string(name)}).front());
  const DeviceUnderTest device = OracleDevice(fault.rewrite);
  const Outcome outcome = Try(frame, device);
  ASSERT_EQ(outcome.verdict, Verdict::kFail);
  EXPECT_TRUE(Touches(fault, frame, Explain(frame, outcome, device).culprit->command));

  const Frame reduced = Reduce(frame, outcome, device).frame;
  EXPECT_LE(SizeOf(reduced).draws, 4U);
  EXPECT_LE(SizeOf(reduced).triangles, 8U);
  EXPECT_TRUE(Judge(reduced, OracleProfile(), Rasterize(fault.rewrite(reduced))).Fails());
  EXPECT_THAT(Judge(reduced, OracleProfile(), Rasterize(reduced)).findings, testing::IsEmpty());
}

void CheckEach(std::string_view Start::* kind) {
  for (const Fault& fault : ListedFaults()) {
    const auto* start = std::ranges::find(kStarts, fault.name, &Start::fault);
    ASSERT_NE(start, kStarts.end()) << fault.name << " needs a case to start from";
    if (!(start->*kind).empty()) Check(fault, start->*kind);
  }
}

TEST(ListedFaults, AreExplainedAndReducedFromLatticeCases) { CheckEach(&Start::lattice); }

TEST(ListedFaults, AreExplainedAndReducedFromWorldCases) { CheckEach(&Start::world); }

TEST(ListedFaults, DoNotTouchACommandThatTheyLeaveAlone) {
  const Frame frame{.target = {1, 1}, .commands = {Clear{.stencil = 1}, Clear{.depth = 1}}};
  EXPECT_TRUE(Touches(FaultNamed("F22"), frame, 0));
  EXPECT_FALSE(Touches(FaultNamed("F22"), frame, 1));
}

}  // namespace
}  // namespace gnomon
