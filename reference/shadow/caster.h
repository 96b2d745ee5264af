#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "reference/frame/state.h"
#include "reference/math/vector.h"
#include "reference/mesh/adjacency.h"
#include "reference/mesh/mesh.h"
#include "reference/shadow/edge_table.h"
#include "reference/shadow/facing.h"

namespace gnomon {

// A position as every vertex buffer holds it. Welding joins -0 with 0, so this makes them the same
// bits, and a near cap is then its receiver's triangle to the last bit.
constexpr Float4 BufferPosition(const Vec3& p) { return {p.x + 0.0F, p.y + 0.0F, p.z + 0.0F, 1}; }

// What all the poses of a mesh share.
struct CasterTopology {
  explicit CasterTopology(const Mesh& mesh);

  Adjacency adjacency;
  EdgeTable edge_table;
  std::vector<Triangle> triangles;       // The mesh's, in order, between welded vertices.
  std::vector<std::uint32_t> collapsed;  // Those that have one welded vertex at two corners.
};

// All that shadows need of a mesh, whatever the light and wherever the mesh is placed.
struct ShadowCaster {
  explicit ShadowCaster(const Mesh& mesh);

  // The caster of the same mesh with its vertices moved, without a search for edges. None if the
  // move parts vertices that were welded, or if the triangles differ.
  std::optional<ShadowCaster> Deformed(const Mesh& moved) const;

  std::shared_ptr<const CasterTopology> topology;
  std::span<const Triangle> triangles;  // The topology's.
  std::vector<Vec3> positions;          // Of the welded vertices.
  bool solid;
  Vec3d box_min;
  Vec3d box_max;
  FacePlanes planes;

 private:
  ShadowCaster(std::shared_ptr<const CasterTopology> shared, const Mesh& mesh);
};

}  // namespace gnomon
