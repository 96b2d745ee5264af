#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "bench/timed_scene.h"
#include "conformance/device/transcript.h"
#include "reference/base/scratch_folder.h"

namespace gnomon {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::EndsWith;
using ::testing::HasSubstr;

std::string Bench(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), GNOMON_BINARY_DIR "/gnomon-bench");
  return TranscriptOf(arguments);
}

TEST(Bench, FillIsTheStencilSpanAndFrameIsAll) {
  const SpanSeconds spans{{"ambient", 1}, {"stencil", 2}, {"light", 4}};
  EXPECT_EQ(SecondsOf(Measure::kFill, spans), 2);
  EXPECT_EQ(SecondsOf(Measure::kFrame, spans), 7);
}

// The driver answers every frame with a stencil of 7, and every span takes it half a second.
std::optional<double> FillSecondsAfterAClearTo(std::uint8_t stencil) {
  DriverClient client({.command = {GNOMON_BINARY_DIR "/tests/misbehaving_driver"}}, 60s);
  const Frame frame{.target = {2, 2},
                    .commands = {Marker{"stencil"}, Clear{.depth = 0, .stencil = stencil},
                                 Capture{"end", {.depth = true, .stencil = true}}}};
  TimedScene timed(frame, client);
  benchmark::RegisterBenchmark("fill", [&](auto& state) { timed.Run(Measure::kFill, state); })
      ->UseManualTime()
      ->Iterations(100)
      ->Unit(benchmark::kSecond);
  struct : benchmark::BenchmarkReporter {
    bool ReportContext(const Context& /*context*/) override { return true; }
    void ReportRuns(const std::vector<Run>& runs) override {
      seconds = runs.at(0).GetAdjustedRealTime();
    }
    double seconds = 0;
  } reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, "fill");
  benchmark::ClearRegisteredBenchmarks();
  return timed.failed() ? std::nullopt : std::optional(reporter.seconds);
}

TEST(Bench, ARightAnswerGetsTheDriversTimeAndAWrongOneNone) {
  EXPECT_EQ(FillSecondsAfterAClearTo(7), 0.5);
  EXPECT_EQ(FillSecondsAfterAClearTo(6), std::nullopt);
}

TEST(Bench, TimesAUsersSceneOnTheReferenceAndOnOsMesa) {
  const ScratchFolder folder;
  const auto scene = folder.Write("mine.json", R"({"version": 1, "size": [32, 32],
      "camera": {"position": [0, 3, 4], "look_at": [0, 0, 0]},
      "lights": [{"type": "point", "position": [1, 5, 1]}], "objects": [{"shape": "box"}]})");
  const std::string output = Bench({"--scene", scene.string(), "--benchmark_min_time=0.001"});
  for (const std::string name :
       {"fill/mine/reference", "fill/mine/osmesa", "frame/mine/reference", "frame/mine/osmesa"}) {
    EXPECT_THAT(output, ContainsRegex(name + "/manual_time +[0-9.]+ ms"));
  }
  EXPECT_THAT(output, AllOf(HasSubstr("LP_NUM_THREADS: 0"), EndsWith("status 0")));
}

TEST(Bench, ItsOwnScenesLoad) {
  EXPECT_THAT(Bench({"--benchmark_list_tests"}),
              AllOf(HasSubstr("fill/thin_volumes/osmesa"), EndsWith("status 0")));
}

TEST(Bench, BadInputAndAMissingDeviceHaveTheirExitStatuses) {
  EXPECT_THAT(Bench({"--scene", "absent.json"}), AllOf(HasSubstr("absent.json"), EndsWith(" 2")));
  EXPECT_THAT(Bench({"--threads", "0"}), EndsWith("status 2"));
  EXPECT_THAT(Bench({"--driver", "osmesa:absent"}), EndsWith("status 125"));
}

}  // namespace
}  // namespace gnomon
