#include "bench/geometry/caster_benchmarks.h"

#include <algorithm>
#include <optional>

#include "reference/shadow/silhouette.h"
#include "reference/shadow/volume.h"

namespace gnomon {
namespace {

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
