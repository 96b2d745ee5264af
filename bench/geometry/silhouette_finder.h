#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "reference/mesh/mesh.h"

namespace gnomon {

using SilhouetteEdge = std::array<std::uint32_t, 2>;

// What the benchmarks ask of gnomon and of a peer alike. Making one puts the poses in the form that
// it reads, and is not timed.
class SilhouetteFinder {
 public:
  virtual ~SilhouetteFinder() = default;

  // Welds the first pose, and finds its edges and its triangles' planes. It comes before the rest.
  virtual void Build() = 0;
  // Takes up a pose whose vertices are already skinned.
  virtual void Pose(std::size_t pose) = 0;
  // Each edge runs as its lit triangle does. The list is valid until the next call.
  virtual std::span<const SilhouetteEdge> Find(const Vec4& light) = 0;
  // A vertex of the mesh for an end of such an edge.
  virtual std::uint32_t MeshVertex(std::uint32_t end) const = 0;
  // The share of edges that it may miss or add, for want of an exact predicate.
  virtual double Tolerance() const { return 0; }
};

// The poses are of one solid mesh, and outlive the finder.
using MakeFinder = std::unique_ptr<SilhouetteFinder> (*)(std::span<const Mesh> poses);

// By ShadowCaster::Pose and SilhouetteSearch.
std::unique_ptr<SilhouetteFinder> MakeGnomonFinder(std::span<const Mesh> poses);

// Whether a built finder gives the plain definition's edges for the pose that it has taken up.
bool FindsTheSilhouette(SilhouetteFinder& finder, const Mesh& pose, const Vec4& light);

}  // namespace gnomon
