// A square wall under a ring of lights, of which one moves in every iteration: each in turn. Both
// benchmarks report the wall's `texels` a second.
#pragma once

#include <benchmark/benchmark.h>

#include <array>
#include <string>

namespace gnomon {

struct LightmapLoad {
  int side = 0;  // In texels.
  int lights = 0;

  std::string Name() const { return std::to_string(side) + "-lights-" + std::to_string(lights); }
};

inline constexpr std::array<LightmapLoad, 3> kLightmapLoads{{{256, 1}, {256, 8}, {1024, 8}}};

// By LightmapCache.
void TimeLightmapUpdate(benchmark::State& state, const LightmapLoad& load);
// By ComputeLightmap.
void TimeFullLightmap(benchmark::State& state, const LightmapLoad& load);

}  // namespace gnomon
