#include "bench/geometry/lightmap_benchmarks.h"

#include <cmath>
#include <numbers>
#include <vector>

#include "reference/render/no_stencil/lightmap_cache.h"

namespace gnomon {
namespace {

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

}  // namespace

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

void TimeFullLightmap(benchmark::State& state, const LightmapLoad& load) {
  LitWall wall(load);
  while (state.KeepRunning()) {
    wall.MoveALight();
    benchmark::DoNotOptimize(ComputeLightmap(wall.grid(), wall.lights()));
  }
  ReportTexels(state, load);
}

}  // namespace gnomon
