// Each reports `triangles` a second. The light moves in every iteration, and so does a skinned
// load's pose. Skinning itself is not timed.
#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "bench/geometry/silhouette_finder.h"
#include "reference/base/enum_names.h"
#include "reference/mesh/mesh.h"

namespace gnomon {

enum class LoadKind : std::uint8_t {
  kStatic,
  kSkinned,   // The pose changes with the light.
  kShuffled,  // Static, with its triangles in random order: the worst case for caches and tables.
};
constexpr auto NamesOf(LoadKind /*tag*/) { return Names("static", "skinned", "shuffled"); }

// A closed tube round a trefoil knot, with two seams to weld.
struct Load {
  LoadKind kind = LoadKind::kStatic;
  std::uint32_t rings = 0;
  std::uint32_t segments = 0;  // Of a ring.

  std::size_t triangles() const { return std::size_t{2} * rings * segments; }
  std::string Name() const;
  friend bool operator==(const Load&, const Load&) = default;
};

std::vector<Load> AllLoads();

// The mesh at rest, and for a skinned load a bent one after it.
std::vector<Mesh> PosesOf(const Load& load);

// The places of a lamp that circles the mesh.
std::vector<Vec4> LightPath();

void TimeSilhouette(benchmark::State& state, const Load& load, MakeFinder make);
void TimeAdjacency(benchmark::State& state, const Load& load, MakeFinder make);
// From the light to vertices and indices, the silhouette included.
void TimeVolume(benchmark::State& state, const Load& load);

}  // namespace gnomon
