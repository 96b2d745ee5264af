// Lighting is computed per vertex on the CPU, so that every API can draw it.
#pragma once

#include <cstdint>
#include <vector>

#include "reference/frame/state.h"
#include "reference/math/matrix.h"
#include "reference/math/vector.h"
#include "reference/mesh/mesh.h"

namespace gnomon {

// Red, green and blue are in x, y and z.
constexpr Vec3d Tint(const Vec3d& a, const Vec3d& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

struct SurfaceVertex {
  std::uint32_t source = 0;  // The mesh's vertex.
  Vec3d position{};          // In the world.
  Vec3d normal{};            // In the world, of unit length unless its triangle has no area.
};

// The side of a mesh that the eye sees: the same triangles, with their corners in the same order.
struct VisibleSurface {
  std::vector<SurfaceVertex> vertices{};  // In the order in which corners first use them.
  std::vector<std::uint32_t> corners{};
};

// Turns each corner's normal to the eye's side of its triangle, whichever way the mesh is wound and
// its normals point. A corner with no usable normal takes the triangle's.
VisibleSurface SurfaceSeenFrom(const Vec3d& eye, const Mesh& mesh, const Matrix& object_to_world);

// Lambert's law: what a light adds at the vertex, `full` being what it adds when it shines
// squarely. `light` has w = 1, or w = 0 at infinity. Alpha is 0.
Float4 DiffuseColor(const SurfaceVertex& vertex, const Vec4d& light, const Vec3d& full);

}  // namespace gnomon
