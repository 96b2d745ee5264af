#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "reference/frame/state.h"
#include "reference/math/vector.h"
#include "reference/mesh/adjacency.h"
#include "reference/mesh/mesh.h"
#include "reference/shadow/facing.h"
#include "reference/shadow/patches.h"
#include "reference/shadow/positions.h"

namespace gnomon {

// A position as every vertex buffer holds it. Welding joins -0 with 0, so this makes them the same
// bits, and a near cap is then its receiver's triangle to the last bit.
constexpr Float4 BufferPosition(const Vec3& p) { return {p.x + 0.0F, p.y + 0.0F, p.z + 0.0F, 1}; }

// What all the poses of a mesh share.
struct CasterTopology {
  explicit CasterTopology(const Mesh& mesh);

  Adjacency adjacency;
  std::vector<Triangle> triangles;       // The mesh's, in order, between welded vertices.
  std::vector<std::uint32_t> collapsed;  // Those that have one welded vertex at two corners.
  // Each vertex of the mesh that is welded to an earlier one, and that one.
  std::vector<std::array<std::uint32_t, 2>> seams;
  Patches patches;
};

// All that shadows need of a mesh, whatever the light and wherever the mesh is placed.
struct ShadowCaster {
  explicit ShadowCaster(const Mesh& mesh);

  // The caster of the same mesh with its vertices moved, without a search for edges. None if the
  // move parts vertices that were welded, or if the triangles differ.
  std::optional<ShadowCaster> Deformed(const Mesh& moved) const;

  // Moves the mesh's vertices in place. False, with nothing changed, if their number differs or
  // the move parts vertices that were welded.
  [[nodiscard]] bool Pose(std::span<const Vec3> moved);

  std::shared_ptr<const CasterTopology> topology;
  std::span<const Triangle> triangles;  // The topology's.
  Positions positions;                  // Of the welded vertices.
  bool solid;
  Vec3d box_min;
  Vec3d box_max;
  FacingTest facing_test;

 private:
  ShadowCaster(std::shared_ptr<const CasterTopology> shared, bool is_solid);

  void TakePositions(std::span<const Vec3> of_mesh);
};

}  // namespace gnomon
