#include "bench/geometry/geometry_benchmarks.h"

#include <benchmark/benchmark.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <string>

#include "bench/geometry/caster_benchmarks.h"
#include "bench/recorder.h"
#include "reference/mesh/statistics.h"

namespace gnomon {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Key;
using ::testing::Pair;

// Each benchmark's error, or an empty string.
class Errors : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) by_name[run.run_name.function_name] = ErrorOf(run);
  }

  std::map<std::string, std::string> by_name;
};

std::map<std::string, std::string> RunBriefly(const std::string& filter) {
  std::string program = "test";
  std::string flag = "--benchmark_min_time=0.0001";
  std::array arguments{program.data(), flag.data()};
  int count = arguments.size();
  benchmark::Initialize(&count, arguments.data());
  Errors errors;
  benchmark::RunSpecifiedBenchmarks(&errors, filter);
  benchmark::ClearRegisteredBenchmarks();
  return errors.by_name;
}

TEST(GeometryLoads, AreClosedOnceWelded) {
  for (const Mesh& pose : PosesOf({LoadKind::kSkinned, 50, 10})) {
    EXPECT_EQ(StatisticsOf(pose),
              (MeshStatistics{.vertices = 500, .triangles = 1000, .edges = 1500}));
  }
}

TEST(GeometryBenchmarks, AllGiveTheRightAnswerForSmallLoads) {
  RegisterGeometryBenchmarks(/*with_ten_million=*/false);
  const auto errors = RunBriefly("[-/]1000/|/256-");
  EXPECT_THAT(errors, Each(Pair(::testing::_, "")));
  EXPECT_THAT(errors,
              IsSupersetOf({Key("silhouette/skinned-1000/gnomon"), Key("adjacency/1000/gnomon"),
                            Key("volume/static-1000/gnomon"), Key("lightmap/256-lights-8/full")}));
}

TEST(GeometryBenchmarks, GiveNoFigureToAFinderThatIgnoresThePose) {
  const MakeFinder stiff = [](std::span<const Mesh> poses) {
    static std::vector<Mesh> at_rest;
    at_rest.assign(poses.size(), poses.front());
    return MakeGnomonFinder(at_rest);
  };
  benchmark::RegisterBenchmark("stiff", TimeSilhouette, Load{LoadKind::kSkinned, 50, 10}, stiff);
  EXPECT_THAT(RunBriefly("stiff"), ElementsAre(Pair("stiff", HasSubstr("differs"))));
}

}  // namespace
}  // namespace gnomon
