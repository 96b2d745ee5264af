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

  void Build() override {
    posed_.reset();
    at_rest_.emplace(poses_.front());
  }

  void Pose(std::size_t pose) override {
    posed_.reset();
    posed_ = at_rest_->Deformed(poses_[pose]);
  }

  std::span<const SilhouetteEdge> Find(const Vec4& light) override {
    edges_ = FindSilhouette(posed_ ? *posed_ : *at_rest_, light).edges;
    return edges_;
  }

  std::uint32_t MeshVertex(std::uint32_t end) const override {
    return at_rest_->topology->adjacency.welding.vertex_of[end];
  }

 private:
  std::span<const Mesh> poses_;
  std::optional<ShadowCaster> at_rest_;
  std::optional<ShadowCaster> posed_;
  std::vector<SilhouetteEdge> edges_;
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
