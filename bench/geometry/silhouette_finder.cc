#include "bench/geometry/silhouette_finder.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <vector>

#include "reference/shadow/silhouette.h"

namespace gnomon {
namespace {

class GnomonFinder final : public SilhouetteFinder {
 public:
  explicit GnomonFinder(std::span<const Mesh> poses) : poses_(poses) {}

  void Build() override { caster_.emplace(poses_.front()); }

  void Pose(std::size_t pose) override {
    if (!caster_->Pose(poses_[pose].positions)) caster_.emplace(poses_[pose]);
  }

  std::span<const SilhouetteEdge> Find(const Vec4& light) override {
    return search_.Find(*caster_, light);
  }

  std::uint32_t MeshVertex(std::uint32_t end) const override {
    return caster_->topology->adjacency.welding.vertex_of[end];
  }

 private:
  std::span<const Mesh> poses_;
  std::optional<ShadowCaster> caster_;
  SilhouetteSearch search_;
};

}  // namespace

std::unique_ptr<SilhouetteFinder> MakeGnomonFinder(std::span<const Mesh> poses) {
  return std::make_unique<GnomonFinder>(poses);
}

bool FindsTheSilhouette(SilhouetteFinder& finder, const Mesh& pose, const Vec4& light) {
  const ShadowCaster caster(pose);
  const std::vector<std::uint32_t>& welded_of = caster.topology->adjacency.welding.welded_of;
  std::vector<SilhouetteEdge> expected = FindSilhouettePlainly(caster, light).edges;
  std::vector<SilhouetteEdge> found;
  for (const auto& [from, to] : finder.Find(light)) {
    found.push_back({welded_of[finder.MeshVertex(from)], welded_of[finder.MeshVertex(to)]});
  }
  std::ranges::sort(expected);
  std::ranges::sort(found);
  std::vector<SilhouetteEdge> wrong;
  std::ranges::set_symmetric_difference(expected, found, std::back_inserter(wrong));
  return static_cast<double>(wrong.size()) <=
         finder.Tolerance() * static_cast<double>(expected.size());
}

}  // namespace gnomon
