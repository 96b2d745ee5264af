#include "bench/geometry/caster_benchmarks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <random>
#include <utility>

#include "reference/shadow/silhouette.h"
#include "reference/shadow/volume.h"

namespace gnomon {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

Vec3 PointOnTube(double along, double around) {
  const Vec3d radial{std::cos(2 * along), std::sin(2 * along), 0};
  const Vec3d up{0, 0, 1};
  // The knot lies on a torus, whose normal is square to it.
  const Vec3d normal = std::cos(3 * along) * radial + std::sin(3 * along) * up;
  const Vec3d tangent = 2 * (2 + std::cos(3 * along)) * Cross(up, radial) +
                        3 * (std::cos(3 * along) * up - std::sin(3 * along) * radial);
  const Vec3d binormal = Normalize(Cross(tangent, normal));
  return Narrow(2 * radial + normal +
                0.4 * (std::cos(around) * normal + std::sin(around) * binormal));
}

Mesh MakeTube(std::uint32_t rings, std::uint32_t segments) {
  Mesh mesh{.solid = true};
  for (std::uint32_t ring = 0; ring <= rings; ++ring) {
    for (std::uint32_t segment = 0; segment <= segments; ++segment) {
      const auto here = static_cast<std::uint32_t>(mesh.positions.size());
      mesh.positions.push_back(
          PointOnTube(kTurn * (ring % rings) / rings, kTurn * (segment % segments) / segments));
      if (ring == rings || segment == segments) continue;
      const std::uint32_t ahead = here + segments + 1;
      mesh.triangles.push_back({here, here + 1, ahead + 1});
      mesh.triangles.push_back({here, ahead + 1, ahead});
    }
  }
  return mesh;
}

Mesh Bent(Mesh mesh) {
  for (Vec3& position : mesh.positions) position.z += position.x * position.x / 8;
  return mesh;
}

// A built finder whose answer has been checked.
struct Subject {
  Subject(const Load& for_load, MakeFinder with)
      : load(for_load), make(with), poses(PosesOf(load)), finder(make(poses)) {
    finder->Build();
    if (load.kind == LoadKind::kSkinned) finder->Pose(poses.size() - 1);
    is_right = FindsTheSilhouette(*finder, poses.back(), LightPath().front());
  }

  Load load;
  MakeFinder make;
  std::vector<Mesh> poses;
  std::unique_ptr<SilhouetteFinder> finder;
  bool is_right = false;
};

// Google Benchmark calls a benchmark several times in a row. Only the last subject is kept, since
// the largest take gigabytes.
const Subject& SubjectFor(const Load& load, MakeFinder make) {
  static std::optional<Subject> last;
  if (!last || last->load != load || last->make != make) last.emplace(load, make);
  return *last;
}

bool SkipIfWrong(benchmark::State& state, const Subject& subject) {
  if (!subject.is_right) state.SkipWithError("the silhouette differs from the plain definition's");
  return !subject.is_right;
}

void ReportTriangles(benchmark::State& state, const Load& load) {
  state.counters["triangles"] = {static_cast<double>(load.triangles()),
                                 benchmark::Counter::kIsIterationInvariantRate};
}

// Of a solid under a lamp: two caps for each lit triangle and two halves for each side, which leave
// no edge open.
bool IsTheVolume(const ShadowVolume& volume, const ShadowCaster& caster, const Vec4& light) {
  const Silhouette silhouette = FindSilhouettePlainly(caster, light);
  const std::size_t lit = std::ranges::count(silhouette.weights, 1);
  if (volume.corners.size() != 6 * (lit + silhouette.edges.size())) return false;
  // Where each edge is run along once in each direction, a sum of odd terms is 0, modulo 2^64.
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < volume.corners.size(); ++i) {
    const std::uint64_t from = volume.corners[i];
    const std::uint64_t to = volume.corners[i - i % 3 + (i + 1) % 3];
    sum += (from - to) * (from + 1) * (to + 1);
  }
  return sum == 0;
}

}  // namespace

std::string Load::Name() const {
  return std::string(NameOf(kind)) + "-" + std::to_string(triangles());
}

std::vector<Load> AllLoads() {
  constexpr std::array<std::pair<std::uint32_t, std::uint32_t>, 5> kSizes{
      {{50, 10}, {150, 20}, {625, 80}, {2000, 250}, {6250, 800}}};
  std::vector<Load> loads;
  for (const LoadKind kind : ValuesOf<LoadKind>()) {
    for (const auto& [rings, segments] : kSizes) loads.push_back({kind, rings, segments});
  }
  return loads;
}

std::vector<Mesh> PosesOf(const Load& load) {
  std::vector<Mesh> poses;
  poses.push_back(MakeTube(load.rings, load.segments));
  if (load.kind == LoadKind::kSkinned) poses.push_back(Bent(poses.front()));
  if (load.kind == LoadKind::kShuffled)
    std::ranges::shuffle(poses.front().triangles, std::mt19937(1));
  return poses;
}

std::vector<Vec4> LightPath() {
  // Too many for a branch predictor to learn the silhouettes.
  constexpr int kPlaces = 1024;
  std::vector<Vec4> path;
  path.reserve(kPlaces);
  for (int i = 0; i < kPlaces; ++i) {
    const double angle = 0.5 + 37 * kTurn * i / kPlaces;
    path.push_back(
        Narrow(Vec4d{9 * std::cos(angle), 9 * std::sin(angle), 6 * std::cos(0.3 * angle), 1}));
  }
  return path;
}

void TimeSilhouette(benchmark::State& state, const Load& load, MakeFinder make) {
  const Subject& subject = SubjectFor(load, make);
  if (SkipIfWrong(state, subject)) return;
  const std::vector<Vec4> lights = LightPath();
  for (std::size_t i = 0; state.KeepRunning(); ++i) {
    if (load.kind == LoadKind::kSkinned) subject.finder->Pose(i % subject.poses.size());
    benchmark::DoNotOptimize(subject.finder->Find(lights[i % lights.size()]).data());
  }
  ReportTriangles(state, load);
}

void TimeAdjacency(benchmark::State& state, const Load& load, MakeFinder make) {
  const Subject& subject = SubjectFor(load, make);
  if (SkipIfWrong(state, subject)) return;
  while (state.KeepRunning()) subject.finder->Build();
  ReportTriangles(state, load);
}

void TimeVolume(benchmark::State& state, const Load& load) {
  const std::vector<Mesh>& poses = SubjectFor(load, MakeGnomonFinder).poses;
  const ShadowCaster at_rest(poses.front());
  const std::vector<Vec4> lights = LightPath();
  const auto build = [&](std::size_t i) {
    const Vec4& light = lights[i % lights.size()];
    if (load.kind != LoadKind::kSkinned) return BuildVolume(at_rest, light);
    return BuildVolume(at_rest.Deformed(poses[i % poses.size()]).value(), light);
  };
  if (!IsTheVolume(build(0), at_rest, lights.front())) {
    state.SkipWithError("the volume is open, or has the wrong number of triangles");
    return;
  }
  for (std::size_t i = 0; state.KeepRunning(); ++i) benchmark::DoNotOptimize(build(i));
  ReportTriangles(state, load);
}

}  // namespace gnomon
