#include "bench/geometry/geometry_benchmarks.h"

#include <benchmark/benchmark.h>

#include <string>
#include <vector>

#include "bench/geometry/caster_benchmarks.h"
#include "bench/geometry/lightmap_benchmarks.h"
#include "bench/geometry/ogre_finder.h"

namespace gnomon {
namespace {

struct Implementation {
  std::string name{};
  MakeFinder make = nullptr;
};

std::vector<Implementation> Implementations() {
  std::vector<Implementation> all{{"gnomon", MakeGnomonFinder}};
#ifdef GNOMON_HAS_OGRE
  all.push_back({"ogre", MakeOgreFinder});
#endif
  return all;
}

template <typename Function, typename... Arguments>
void Register(const std::string& name, Function function, const Arguments&... arguments) {
  benchmark::RegisterBenchmark(name.c_str(), function, arguments...)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

}  // namespace

void RegisterGeometryBenchmarks(bool with_ten_million) {
  std::vector<Load> loads = AllLoads();
  if (!with_ten_million) {
    std::erase_if(loads, [](const Load& load) { return load.triangles() >= 10'000'000; });
  }
  for (const Load& load : loads) {
    for (const auto& [name, make] : Implementations()) {
      Register("silhouette/" + load.Name() + "/" + name, TimeSilhouette, load, make);
    }
  }
  for (const Load& load : loads) {
    if (load.kind != LoadKind::kStatic) continue;
    for (const auto& [name, make] : Implementations()) {
      Register("adjacency/" + std::to_string(load.triangles()) + "/" + name, TimeAdjacency, load,
               make);
    }
  }
  for (const Load& load : loads) Register("volume/" + load.Name() + "/gnomon", TimeVolume, load);
  for (const LightmapLoad& load : kLightmapLoads) {
    Register("lightmap/" + load.Name() + "/gnomon", TimeLightmapUpdate, load);
    Register("lightmap/" + load.Name() + "/full", TimeFullLightmap, load);
  }
}

}  // namespace gnomon
