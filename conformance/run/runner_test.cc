#include <gmock/gmock.h>
#include <tbb/task_arena.h>

#include <atomic>

#include "conformance/run/goldens/test_support.h"
#include "conformance/run/runner.h"
#include "reference/base/scratch_folder.h"
#include "reference/lattice/builder.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

using testing::StartsWith;

DriverReply Sound(const Frame& frame) { return {.captures = Rasterize(frame)}; }

Case CaseOf(const Frame& frame) {
  return {.name = "a.b", .build = [frame] { return frame; }};
}

Case Stored(const Frame& frame) {
  Case stored = CaseOf(frame);
  stored.origin = Origin::kCatalogue;
  return stored;
}

class Runner : public testing::Test {
 protected:
  std::vector<CaseResult> Results(const std::vector<Case>& selection) {
    std::vector<CaseResult> results;
    RunCases(
        selection, goldens, device,
        {.on_evidence = [&](const CaseResult&, Evidence&& each) { evidence = std::move(each); },
         .on_result =
             [&](CaseResult result) {
               results.push_back(std::move(result));
               ++finished;
             }});
    return results;
  }

  CaseResult ResultOf(const Frame& frame) { return Results({CaseOf(frame)}).at(0); }

  ScratchFolder scratch;
  GoldenFolder goldens{scratch.path()};
  DeviceUnderTest device{.profile = OracleProfile(), .replay = Sound};
  std::optional<Evidence> evidence;
  std::atomic<int> finished = 0;
};

TEST_F(Runner, PassesASoundDevice) {
  const CaseResult result = ResultOf(ClearedFrame(1));
  EXPECT_EQ(result.verdict, Verdict::kPass);
  EXPECT_EQ(result.free_pixel_share, 0.0);
  EXPECT_FALSE(evidence);
}

TEST_F(Runner, LanesTakeTurnsAndKeepACasesRepeatsTogether) {
  std::vector<Case> cases(7);
  for (int i = 0; i < 7; ++i) cases[i] = CaseOf(ClearedFrame(i));
  std::array<std::string, 2> drawn;
  for (std::string& log : drawn) {
    device.lanes.emplace_back([&log](const Frame& frame) {
      return [&] {
        DriverReply reply = Sound(frame);
        log += std::to_string(reply.captures.at(0).stencil.at(0, 0));
        return reply;
      };
    });
  }
  device.cases_in_a_turn = 2;
  EXPECT_EQ(Results(cases).size(), 7);
  EXPECT_THAT(std::exchange(drawn, {}), testing::ElementsAre("0145", "236"));
  device.repeat = 2;
  Results(cases);
  EXPECT_THAT(drawn, testing::ElementsAre("00114455", "223366"));
}

TEST_F(Runner, DoesNotPassACaptureOfWhatWasDiscarded) {
  for (const Plane plane : ValuesOf<Plane>()) {
    Planes planes;
    planes[plane] = true;
    const Frame frame{
        .target = {4, 4},
        .commands = {DiscardSurface{{TargetSurfaceOf(plane)}, planes}, Capture{"lost", planes}}};
    const CaseResult result = ResultOf(frame);
    EXPECT_EQ(result.verdict, Verdict::kUnsupported) << NameOf(plane);
    EXPECT_THAT(result.detail, testing::HasSubstr("discard"));
  }
}

TEST_F(Runner, FailsOneWrongPixelAndHandsOverTheEvidence) {
  device.replay = [](const Frame& frame) {
    DriverReply reply = Sound(frame);
    reply.captures[0].stencil.at(5, 2) = 2;
    return reply;
  };
  const CaseResult result = ResultOf(ClearedFrame(1));
  EXPECT_EQ(result.verdict, Verdict::kFail);
  EXPECT_EQ(result.detail,
            "capture \"end\", stencil: 1 wrong pixel; the first, (5, 2), is 2; permitted: 1");
  ASSERT_TRUE(evidence);
  EXPECT_EQ(evidence->frame, ClearedFrame(1));
  EXPECT_EQ(evidence->actual[0].stencil.at(5, 2), 2);
  EXPECT_EQ(evidence->expected[0].stencil.at(5, 2), 1);
}

TEST_F(Runner, GivesTheValueOfMostWrongPixelsOrElseTheWrongBits) {
  const auto pattern_of = [&](const std::vector<std::uint8_t>& values) {
    device.replay = [&](const Frame& frame) {
      DriverReply reply = Sound(frame);
      std::ranges::copy(values, reply.captures[0].stencil.pixels.begin());
      return reply;
    };
    return ResultOf(ClearedFrame(1)).mismatches.at(0).pattern;
  };
  EXPECT_EQ(pattern_of({7, 9, 7}), ":7");
  EXPECT_EQ(pattern_of({0x81, 0x03}), "^82");
}

TEST_F(Runner, ACrackFailsOnlyACaseThatTestsForCracks) {
  FrameBuilder b(16, 16);
  b.Add(Clear{.stencil = 0});
  b.state.stencil = {.test = true, .front = {.on_pass = StencilOp::kIncrementWrap}};
  b.Triangles({{2.1F, 2.1F}, {2, 12}, {12.1F, 12.1F}, {2.1F, 2.1F}, {12.1F, 12.1F}, {12, 2}});
  device.replay = [](const Frame& frame) {
    DriverReply reply = Sound(frame);
    reply.captures[0].stencil.at(6, 6) = 0;
    return reply;
  };
  Case each = CaseOf(b.Finish());
  EXPECT_EQ(Results({each}).at(0).verdict, Verdict::kWarn);
  each.tests_cracks = true;
  EXPECT_EQ(Results({each}).at(0).verdict, Verdict::kFail);
}

TEST_F(Runner, ExpectsDepthInTheDevicesFormat) {
  device.profile.depth_format = DepthFormat::kD32FS8;
  device.replay = [](const Frame&) {
    return DriverReply{.captures =
                           Rasterize(ClearedFrame(2), {.depth_format = DepthFormat::kD32FS8})};
  };
  EXPECT_EQ(ResultOf(ClearedFrame(1)).verdict, Verdict::kFail);
  EXPECT_EQ(evidence.value().expected[0].depth.at(0, 0), std::bit_cast<StoredDepth>(0.5F));
}

TEST_F(Runner, GivesEachFailureOfADriverItsVerdictMessageAndLog) {
  using Kind = DriverFailure::Kind;
  for (const auto& [kind, verdict] : std::map<Kind, Verdict>{{Kind::kError, Verdict::kFail},
                                                             {Kind::kCrash, Verdict::kCrash},
                                                             {Kind::kTimeout, Verdict::kTimeout}}) {
    device.replay = [&](const Frame&) {
      return DriverReply{.failure = DriverFailure{kind, "why"}, .log = "said"};
    };
    const CaseResult result = ResultOf(ClearedFrame(1));
    EXPECT_EQ(result.verdict, verdict);
    EXPECT_EQ(result.detail, "why");
    EXPECT_EQ(result.log, "said");
  }
}

TEST_F(Runner, SendsNoUnsupportedFrame) {
  device.profile.max_image_size = 4;
  device.replay = nullptr;
  EXPECT_EQ(ResultOf(ClearedFrame(1)).verdict, Verdict::kUnsupported);
}

TEST_F(Runner, AStoredCaseWithoutItsGoldenIsAnErrorOfTheSuite) {
  const std::vector<Case> selection{Stored(ClearedFrame(1))};
  const CaseResult result = Results(selection).at(0);
  EXPECT_EQ(result.verdict, Verdict::kError);
  EXPECT_THAT(result.detail, StartsWith("missing golden"));

  goldens.Apply({goldens.Plan("a.b", ClearedFrame(1)).value()},
                StagingFolder(scratch.path(), "goldens"));
  EXPECT_EQ(Results(selection).at(0).verdict, Verdict::kPass);
}

TEST_F(Runner, AnInvalidFrameIsTheSuitesErrorIfStoredAndElseTheUsers) {
  EXPECT_EQ(Results({Stored({})}).at(0).verdict, Verdict::kError);
  EXPECT_THROW(ResultOf({}), InputError);
}

TEST_F(Runner, ReplaysAndReportsInOrderWithFewCasesInFlight) {
  const int limit = 2 * tbb::this_task_arena::max_concurrency();
  std::vector<Case> selection;
  std::vector<std::string> names;
  for (int i = 0; i < 100; ++i) {
    names.push_back(std::to_string(i));
    selection.push_back({.name = names.back(), .build = [&, i] {
                           EXPECT_LT(i - finished, limit);
                           return ClearedFrame(i);
                         }});
  }
  std::vector<std::string> replayed;
  device.replay = [&](const Frame& frame) {
    replayed.push_back(std::to_string(*std::get<Clear>(frame.commands[0]).stencil));
    return Sound(frame);
  };
  std::vector<std::string> reported;
  for (const CaseResult& result : Results(selection)) reported.push_back(result.name);
  EXPECT_EQ(replayed, names);
  EXPECT_EQ(reported, names);
}

}  // namespace
}  // namespace gnomon
