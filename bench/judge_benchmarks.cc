#include "bench/judge_benchmarks.h"

#include <benchmark/benchmark.h>
#include <tbb/task_arena.h>

#include <vector>

#include "conformance/cases/catalogue.h"
#include "conformance/judge/judge.h"
#include "conformance/run/data_folder.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

struct DrawnFrame {
  Frame frame{};
  Captures captures{};
};

const std::vector<DrawnFrame>& WorldFrames() {
  static const std::vector<DrawnFrame> frames = [] {
    std::vector<DrawnFrame> drawn;
    for (const Case& each : WorldCases(StoredScenesFolder())) {
      drawn.push_back({each.build()});
      drawn.back().captures = Rasterize(drawn.back().frame);
    }
    return drawn;
  }();
  return frames;
}

void Register(const char* name, bool (*is_right)(const DrawnFrame&)) {
  benchmark::RegisterBenchmark(name,
                               [is_right](benchmark::State& state) {
                                 const std::vector<DrawnFrame>& frames = WorldFrames();
                                 tbb::task_arena(1).execute([&] {
                                   while (state.KeepRunning()) {
                                     if (!std::ranges::all_of(frames, is_right))
                                       state.SkipWithError("a case is wrong");
                                   }
                                 });
                               })
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

}  // namespace

void RegisterJudgeBenchmarks() {
  Register("judge/world/gnomon", [](const DrawnFrame& each) {
    return Judge(each.frame, OracleProfile(), each.captures).findings.empty();
  });
  Register("judge/world/plain-draw", [](const DrawnFrame& each) {
    return Rasterize(each.frame, {.path = RasterPath::kPlain}) == each.captures;
  });
}

}  // namespace gnomon
