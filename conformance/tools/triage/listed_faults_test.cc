// Every listed fault, in front of the oracle, from cases that catch it.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <ostream>
#include <span>
#include <string_view>

#include "conformance/cases/faults/fault.h"
#include "conformance/run/selection.h"
#include "conformance/tools/triage/explanation.h"
#include "conformance/tools/triage/reduction.h"
#include "conformance/tools/triage/test_support.h"
#include "reference/frame/playback.h"

namespace gnomon {
namespace {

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

void ExpectExplainedAndReduced(const Fault& fault, const Frame& frame, const Outcome& outcome) {
  const DeviceUnderTest device = OracleDevice(fault.rewrite);
  const Culprit culprit = *Explain(frame, outcome, device).culprit;
  // Touches cannot cut a pass, and sees no surface's texels.
  if (!RequiredCapabilities(frame).contains(Capability::kPasses)) {
    EXPECT_TRUE(Touches(fault, frame, culprit.command));
  }

  const Frame reduced = Reduce(frame, outcome, device).frame;
  EXPECT_LE(SizeOf(reduced).draws, 4U);
  EXPECT_LE(SizeOf(reduced).triangles, 8U);
  EXPECT_TRUE(Judge(reduced, OracleProfile(), Rasterize(fault.rewrite(reduced))).Fails());
  EXPECT_THAT(Judge(reduced, OracleProfile(), Rasterize(reduced)).findings, testing::IsEmpty());
}

// Starts each fault from the first case that catches it. Returns the faults that none catches.
std::vector<std::string> CheckEachFault(std::span<const Fault> faults,
                                        std::initializer_list<const char*> globs) {
  const std::vector<Case> catalogue = Catalogue(GNOMON_SOURCE_DIR "/conformance/scenes");
  std::vector<std::pair<std::string, Frame>> starts;
  for (const char* glob : globs) {
    for (const Case& each : MatchCases(catalogue, {glob}))
      starts.emplace_back(each.name, BuildFrame(each));
  }
  std::vector<std::string> uncaught;
  for (const Fault& fault : faults) {
    uncaught.push_back(fault.name);
    for (const auto& [name, frame] : starts) {
      if (fault.rewrite(frame) == frame) continue;
      const Outcome outcome = Try(frame, OracleDevice(fault.rewrite));
      if (outcome.verdict != Verdict::kFail) continue;
      SCOPED_TRACE(fault.name + " on " + name);
      ExpectExplainedAndReduced(fault, frame, outcome);
      uncaught.pop_back();
      break;
    }
  }
  return uncaught;
}

// Whole frames come first, since they leave the most to reduce.
TEST(ListedFaults, AreExplainedAndReducedFromLatticeCases) {
  EXPECT_THAT(CheckEachFault(ListedFaults(), {"engine.*",          "stencil.*",
                                              "clear.*",           "facing.*",
                                              "depth.*",           "buffer.*",
                                              "shading.*",         "relied_on.*",
                                              "geometry.*",        "ties.*",
                                              "samples.*",         "pass.*",
                                              "transfer.*",        "fetch.*",
                                              "output.*",          "window.*",
                                              "history.faces.*",   "history.direction.*",
                                              "history.opacity.*", "no_stencil.alpha_blending"}),
              testing::IsEmpty());
}

// These scenes have no surfaces, and use too little of the state to catch each of the first faults.
TEST(ListedFaults, AreExplainedAndReducedFromWorldCases) {
  const std::vector<std::string> uncaught = CheckEachFault(
      std::span(ListedFaults()).first(40),
      {"world.box.z-fail", "world.box.z-fail-culled", "world.duplicated_faces.z-fail",
       "world.planar.planar", "world.far_plane.z-fail", "world.camera_in_three_volumes.z-pass"});
  EXPECT_THAT(uncaught,
              testing::ElementsAre("F6", "F7", "F10", "F13", "F17", "F18", "F25", "F26", "F28",
                                   "F31", "F32", "F33", "F34", "F36", "F37", "F38", "F39", "F40"));
}

TEST(ListedFaults, DoNotTouchACommandThatTheyLeaveAlone) {
  const Frame frame{.target = {1, 1}, .commands = {Clear{.stencil = 1}, Clear{.depth = 1}}};
  EXPECT_TRUE(Touches(FaultNamed("F22"), frame, 0));
  EXPECT_FALSE(Touches(FaultNamed("F22"), frame, 1));
}

}  // namespace
}  // namespace gnomon
