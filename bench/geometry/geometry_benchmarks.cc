#include "bench/geometry/geometry_benchmarks.h"

#include <benchmark/benchmark.h>

#include <array>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "bench/geometry/caster_benchmarks.h"
#include "bench/geometry/ogre_finder.h"
#include "reference/render/no_stencil/lightmap_cache.h"

namespace gnomon {
namespace {

struct LightmapLoad {
  int side = 0;  // In texels.
  int lights = 0;

  std::string Name() const { return std::to_string(side) + "-lights-" + std::to_string(lights); }
};

inline constexpr std::array<LightmapLoad, 3> kLightmapLoads{{{256, 1}, {256, 8}, {1024, 8}}};

class LitWall {
 public:
  explicit LitWall(const LightmapLoad& load)
      : grid_{.width = load.side, .height = load.side}, lights_(load.lights) {
    for (int i = 0; i < load.lights; ++i) MoveALight();
  }

  // Returns which. Neighbours on a ring of eight overlap.
  int MoveALight() {
    const auto count = static_cast<std::int64_t>(lights_.size());
    const auto light = static_cast<int>(moves_ % count);
    const double angle = (2 * std::numbers::pi * light + 0.01 * static_cast<double>(moves_++)) /
                         static_cast<double>(count);
    const double side = grid_.width;
    lights_[light] = {
        .center = side * Vec3d{0.5 + 0.3 * std::cos(angle), 0.5 + 0.3 * std::sin(angle), 0.05},
        .radius = 0.15 * side};
    return light;
  }

  const LightmapGrid& grid() const { return grid_; }
  const std::vector<SphereLight>& lights() const { return lights_; }

 private:
  LightmapGrid grid_;
  std::vector<SphereLight> lights_;
  std::int64_t moves_ = 0;
};

void ReportTexels(benchmark::State& state, const LightmapLoad& load) {
  state.counters["texels"] = {1.0 * load.side * load.side,
                              benchmark::Counter::kIsIterationInvariantRate};
}

// By LightmapCache.
void TimeLightmapUpdate(benchmark::State& state, const LightmapLoad& load) {
  LitWall wall(load);
  LightmapCache cache(std::size_t{1} << 30);
  cache.SetPolygon(0, wall.grid());
  const auto update = [&] {
    const int light = wall.MoveALight();
    cache.SetLight(light, wall.lights()[light]);
    return cache.Use(0).map;
  };
  for (int i = 0; i < load.lights; ++i) update();
  const Lightmap* const updated = update();
  if (*updated != ComputeLightmap(wall.grid(), wall.lights())) {
    state.SkipWithError("the updated lightmap differs from one computed from nothing");
    return;
  }
  while (state.KeepRunning()) benchmark::DoNotOptimize(update());
  ReportTexels(state, load);
}

// By ComputeLightmap.
void TimeFullLightmap(benchmark::State& state, const LightmapLoad& load) {
  LitWall wall(load);
  while (state.KeepRunning()) {
    wall.MoveALight();
    benchmark::DoNotOptimize(ComputeLightmap(wall.grid(), wall.lights()));
  }
  ReportTexels(state, load);
}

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
