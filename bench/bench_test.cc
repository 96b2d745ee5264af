#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "bench/comparison.h"
#include "bench/ratios.h"
#include "bench/timed_scene.h"
#include "conformance/run/device/test_support.h"
#include "drivers/protocol/frame_file.h"
#include "reference/base/files.h"
#include "reference/base/scratch_folder.h"

namespace gnomon {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::EndsWith;
using ::testing::HasSubstr;

constexpr const char* kTinyScene = R"({"size": [32, 32], "objects": [{"shape": "box"}],
    "lights": [{"type": "point", "position": [1, 5, 1]}]})";

std::string Bench(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), GNOMON_BINARY_DIR "/gnomon-bench");
  return TranscriptOf(arguments);
}

TEST(Bench, FillIsTheStencilSpanAndFrameIsAll) {
  const SpanSeconds spans{{"ambient", 1}, {"stencil", 2}, {"light", 4}};
  EXPECT_EQ(SecondsOf(Measure::kFill, spans), 2);
  EXPECT_EQ(SecondsOf(Measure::kFrame, spans), 7);
}

Frame ClearTo(std::uint8_t stencil) {
  return {.target = {2, 2},
          .commands = {Marker{"stencil"}, Clear{.depth = 0, .stencil = stencil},
                       Capture{"end", {.depth = true, .stencil = true}}}};
}

// The driver answers every frame with a stencil of 7, and every span takes it half a second.
std::optional<double> FillSecondsAfterAClearTo(std::uint8_t stencil) {
  DriverClient client({.command = {GNOMON_BINARY_DIR "/tests/misbehaving_driver"}}, 60s);
  const Frame frame = ClearTo(stencil);
  StudiedFrame studied(frame);
  TimedScene timed(studied, client);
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
  const auto scene = folder.Write("mine.json", kTinyScene);
  const std::string output = Bench({"--scene", scene.string(), "--benchmark_min_time=0.001"});
  for (const std::string name :
       {"fill/mine/reference", "fill/mine/osmesa", "frame/mine/reference", "frame/mine/osmesa"}) {
    EXPECT_THAT(output, ContainsRegex(name + " +[0-9.]+ (µ|m)?s .* fragments/s"));
  }
  EXPECT_THAT(output, AllOf(HasSubstr("LP_NUM_THREADS: 0"), EndsWith("status 0")));
}

TEST(Bench, CountsTheFragmentsOfEachSpan) {
  Frame frame{.target = {16, 8},
              .buffers = {{std::vector<float>{-1, -1, 0, 1, 1, -1, 0, 1, -1, 1, 0, 1,  //
                                              1,  1,  0, 1, 1, -1, 0, 1, -1, 1, 0, 1}}},
              .commands = {Marker{"a"}, Draw{.count = 6}, Marker{"b"}, Draw{.count = 3}}};
  const std::map<std::string, Workload> workloads = WorkloadsOf(frame);
  EXPECT_EQ(workloads.at("a").triangles, 2);
  EXPECT_EQ(workloads.at("a").fragments, 128);
  EXPECT_EQ(workloads.at("b").fragments, 64);
  frame.target.samples = 4;
  EXPECT_EQ(WorkloadsOf(frame).at("a").triangles, 2);
  EXPECT_EQ(WorkloadsOf(frame).at("a").fragments, 512);
}

TEST(Bench, TheIntervalIsStudents) {
  // Each side's logarithms have a variance of 1, and t is 2.776 at 4 degrees of freedom.
  const std::vector before{std::exp(2), std::exp(3), std::exp(4)};
  const std::vector after{std::exp(7), std::exp(8), std::exp(9)};
  const Change change = ChangeBetween(before, after);
  EXPECT_NEAR(std::log(change.factor), 5, 1e-9);
  EXPECT_NEAR(std::log(change.low), 5 - 2.776 * std::sqrt(2.0 / 3), 1e-3);
  EXPECT_NEAR(std::log(ChangeBetween(std::vector{1.0}, after).high), 8 + 4.303 * std::sqrt(4.0 / 3),
              1e-3);
}

TEST(Bench, RatiosAreOfMediansAndNamesStayText) {
  const std::vector<Ratio> ratios = RatiosOf({{{"fill/a/reference", {1, 2, 90}},
                                               {"fill/a/osmesa", {4}},
                                               {"fill/<b>/reference", {1}},
                                               {"fill/<b>/osmesa", {8}}}});
  EXPECT_THAT(RatioTable(ratios), AllOf(HasSubstr("| fill | a | 2 s | osmesa | 4 s | 2.0 |"),
                                        EndsWith("| **4.0** |\n")));
  EXPECT_THAT(RatioChart(ratios), HasSubstr(">&lt;b&gt;</text>"));
}

// The old times are so far off that the verdict does not depend on this machine's speed.
TEST(Bench, CompareFailsOnlyPastTheSlowdownAndNamesBothVersions) {
  const ScratchFolder folder;
  const auto against = [&](const std::string& unit, const std::string& time) {
    const auto old =
        folder.Write("old.json", R"({"context": {"reference": "Old 1.0"}, "benchmarks": [
        {"name": "fill/s/reference/manual_time", "run_type": "iteration", "time_unit": ")" +
                                     unit + R"(", "real_time": )" + time + "}]}");
    return Bench({"--scene", folder.Write("s.json", kTinyScene), "--driver", "reference",
                  "--benchmark_min_time=0.0001", "--benchmark_filter=fill", "--compare", old});
  };
  EXPECT_THAT(against("ns", "0.001"),
              AllOf(HasSubstr("old: Old 1.0\n  new: "), HasSubstr("SLOWER"), EndsWith("status 1")));
  EXPECT_THAT(against("s", "1000"), EndsWith("status 0"));
  EXPECT_THAT(against("s", "}"), AllOf(HasSubstr("old.json: not the JSON"), EndsWith("status 2")));
}

TEST(Bench, ItsOutputReplacesAnythingButAnInputAndOnlyAfterAWholeRun) {
  const ScratchFolder folder;
  const auto run = [&](const std::filesystem::path& out, const std::string& filter) {
    return Bench({"--scene", folder.Write("s.json", kTinyScene), "--driver", "reference",
                  "--benchmark_min_time=0.0001", "--benchmark_filter=" + filter,
                  "--benchmark_out=" + out.string()});
  };
  const auto scene = folder.path() / "s.json";
  EXPECT_THAT(run(scene, "fill"), AllOf(HasSubstr("is the input"), EndsWith("status 2")));
  EXPECT_EQ(ReadFile(scene), kTinyScene);
  EXPECT_THAT(run(folder.path() / "absent/out.json", "fill"), EndsWith("status 2"));

  const auto out = folder.Write("out.json", "mine");
  EXPECT_THAT(run(out, "frame"), EndsWith("status 0"));
  EXPECT_THAT(run(out, "fill"), EndsWith("status 0"));
  EXPECT_THAT(run(out, "nothing"), EndsWith("status 2"));
  EXPECT_EQ(ReadSamples(out).seconds.at("fill/s/reference").size(), 7);
}

TEST(Bench, ALoadOnTheMachineCancelsWithinEachTurn) {
  const Change change = ChangeOver(std::vector<Turn>{{1, 2}, {10, 20}, {100, 200}});
  EXPECT_NEAR(change.low, 2, 1e-6);
  EXPECT_NEAR(change.high, 2, 1e-6);
  // The logarithms of the ratios have a variance of 1, and t is 4.303 at 2 degrees of freedom.
  const std::vector<Turn> turns{{1, std::exp(2)}, {5, 5 * std::exp(3)}, {2, 2 * std::exp(4)}};
  EXPECT_NEAR(std::log(ChangeOver(turns).low), 3 - 4.303 / std::sqrt(3), 1e-3);
}

// The misbehaving driver claims half a second for a clear, which the reference is far below.
TEST(Bench, ComparesTwoBuildsInTurnsOnAFrameFile) {
  const ScratchFolder folder;
  const auto run = [&](std::uint8_t stencil, std::vector<std::string> arguments) {
    const std::filesystem::path file = folder.path() / "clear.json";
    WriteFile(file, FrameText(ClearTo(stencil)));
    arguments.insert(arguments.end(), {file, "--benchmark_repetitions=4", "--benchmark_filter=fill",
                                       "--benchmark_min_time=0.0000001"});
    return Bench(arguments);
  };
  const std::string slow = GNOMON_BINARY_DIR "/tests/misbehaving_driver";
  EXPECT_THAT(run(7, {"--driver-command", slow, "--old-driver", "reference"}),
              AllOf(HasSubstr("old: gnomon reference"), HasSubstr("SLOWER"), EndsWith("status 1")));
  EXPECT_THAT(run(7, {"--driver", "reference", "--old-driver-command", slow}),
              EndsWith("status 0"));
  EXPECT_THAT(run(6, {"--driver", "reference", "--old-driver-command", slow}),
              AllOf(HasSubstr("FAILED: the old build: 4 pixels"), EndsWith("status 1")));
}

TEST(Bench, AnOldBuildsVariablesReplaceTheUsers) {
  const ScratchFolder folder;
  EXPECT_THAT(TranscriptOf({"env", "GALLIUM_DRIVER=llvmpipe",
                            std::string(GNOMON_BINARY_DIR) + "/gnomon-bench",
                            folder.Write("s.json", kTinyScene), "--driver", "osmesa", "--old-env",
                            "GALLIUM_DRIVER=softpipe", "--benchmark_filter=fill",
                            "--benchmark_repetitions=2", "--benchmark_min_time=0.0001"}),
              ContainsRegex("old: softpipe.*new: llvmpipe"));
}

TEST(Bench, AnOldBuildsVariablesReplaceDxvksDefaults) {
  const ScratchFolder folder;
  // In place of Wine, it notes the variable and starts the reference driver.
  const auto wine = folder.Write("wine", R"(#!/bin/sh
      [ "$1" = --version ] && exit
      echo "$DXVK_STATE_CACHE" >>"$WINEPREFIX/seen"
      exec "$PROGRAMS/gnomon-driver-reference")");
  std::filesystem::permissions(wine, std::filesystem::perms::owner_all);
  const std::string programs = GNOMON_BINARY_DIR;
  const std::string output =
      TranscriptOf({"env", "-u", "DXVK_STATE_CACHE", "WINE=" + wine.string(),
                    "WINEPREFIX=" + folder.path().string(), "DISPLAY=:none", "PROGRAMS=" + programs,
                    programs + "/gnomon-bench", folder.Write("s.json", kTinyScene), "--driver",
                    "d3d9", "--old-env", "DXVK_STATE_CACHE=reset", "--benchmark_filter=fill",
                    "--benchmark_repetitions=2", "--benchmark_min_time=0.0001"});
  EXPECT_EQ(ReadFile(folder.path() / "seen"), "0\nreset\n") << output;  // The new build is first.
}

TEST(Bench, AFoldersScenesGetOneRowForEachCountOfSamplesAndAMeanForEach) {
  const ScratchFolder folder;
  folder.Write("a.json", kTinyScene);
  std::filesystem::create_directory(folder.path() / "more");
  folder.Write("more/a.json", kTinyScene);
  const std::string output = Bench({folder.path(), "--samples", "1,4", "--ratios",
                                    "--benchmark_filter=fill", "--benchmark_min_time=0.00001"});
  for (const char* row : {"fill/a/osmesa", "fill/a@4/osmesa", "fill/more.a@4/reference"}) {
    EXPECT_THAT(output, HasSubstr(row));
    EXPECT_EQ(output.find(row), output.rfind(row));
  }
  EXPECT_THAT(output, AllOf(HasSubstr("| **fill** | **geometric mean**"),
                            HasSubstr("| **fill with 4 samples** | **geometric mean**"),
                            EndsWith("status 0")));
}

TEST(Bench, EachApisTimerQueryGivesATime) {
  const ScratchFolder folder;
  for (const char* driver :
       {"gl:llvmpipe", "gles:llvmpipe", "vulkan:lavapipe", "d3d9", "d3d11", "d3d12"}) {
    EXPECT_THAT(TranscriptOf({"env", "GNOMON_TIMER=query", "GNOMON_VULKAN_VALIDATE=1",
                              std::string(GNOMON_BINARY_DIR) + "/gnomon-bench", "--scene",
                              folder.Write("s.json", kTinyScene), "--driver", driver,
                              "--benchmark_filter=frame", "--benchmark_min_time=0.0001"}),
                AllOf(HasSubstr("fragments/s"), EndsWith("status 0")));
  }
}

TEST(Bench, ItsOwnScenesLoad) {
  EXPECT_THAT(Bench({"--benchmark_list_tests"}),
              AllOf(HasSubstr("fill/thin_volumes/osmesa"), Not(HasSubstr("10000000")),
                    Not(HasSubstr("held_out")), EndsWith("status 0")));
}

TEST(Bench, BadInputAndAMissingDeviceHaveTheirExitStatuses) {
  EXPECT_THAT(Bench({"--scene", "absent.json"}), AllOf(HasSubstr("absent.json"), EndsWith(" 2")));
  EXPECT_THAT(Bench({"--scene", "a/s.json", "--scene", "s.json"}), HasSubstr("another scene"));
  EXPECT_THAT(Bench({"--ratios", "--benchmark_report_aggregates_only"}), EndsWith("status 2"));
  EXPECT_THAT(Bench({"--chart", "absent/chart.svg"}), EndsWith("status 2"));
  EXPECT_THAT(Bench({"--threads", "0"}), EndsWith("status 2"));
  const ScratchFolder folder;
  const std::string scene = folder.Write("s.json", kTinyScene);
  EXPECT_THAT(Bench({scene, "--samples", "3"}), EndsWith("status 2"));
  EXPECT_THAT(Bench({scene, "--old-env", "A=1"}), HasSubstr("compared with one --driver"));
  EXPECT_THAT(Bench({scene, "--driver", "osmesa", "--old-env", "A"}), HasSubstr("NAME=VALUE"));
  EXPECT_THAT(Bench({scene, "--driver", "osmesa", "--dll-dir", "."}), HasSubstr("for Windows"));
  EXPECT_THAT(Bench({scene, "--driver", "osmesa:absent"}), EndsWith("status 125"));
  EXPECT_THAT(Bench({scene, "--driver", "osmesa", "--expect-device", "radeon"}),
              EndsWith("status 125"));
}

}  // namespace
}  // namespace gnomon
