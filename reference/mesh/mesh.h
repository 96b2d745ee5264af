#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reference/math/vector.h"

namespace gnomon {

// docs/scene.schema.json states these, and kMaxTriangles.
inline constexpr std::size_t kMaxMeshFileMebibytes = 2048;
inline constexpr std::size_t kMaxPolygonCorners = 1 << 17;
inline constexpr std::size_t kMaxNodes = 1 << 20;
inline constexpr std::size_t kMaxNodeLevels = 1024;

// Each returns the cause of a refusal, or none within the limits. The caller adds the place.
std::optional<std::string> TooManyTriangles(std::size_t triangles);
std::optional<std::string> TooManyCorners(std::size_t corners);
std::optional<std::string> TooManyNodes(std::size_t nodes, std::size_t levels);

// The most triangles in a mesh, a model or a scene. Three times as many fit in 31 bits.
inline constexpr std::size_t kMaxTriangles = 1 << 25;

// Indices of vertices, counter-clockwise as seen from outside.
using Triangle = std::array<std::uint32_t, 3>;

// The joints that move a vertex, as indices into Model::joints, the heaviest first. The weights
// sum to 1, or are all 0 for a vertex that no joint moves.
struct Influences {
  std::array<std::uint32_t, 4> joints{};
  std::array<float, 4> weights{};

  // Keeps the four heaviest. After the last, Normalize makes them sum to 1.
  void Add(std::uint32_t joint, float weight);
  void Normalize();

  friend bool operator==(const Influences&, const Influences&) = default;
};

// Any soup of triangles with finite positions.
struct Mesh {
  std::vector<Vec3> positions{};
  // Each of these is empty, or has an entry for each position.
  std::vector<Vec3> normals{};  // Of unit length; zero where there is no surface to be normal to.
  std::vector<Vec2> uvs{};
  std::vector<Influences> influences{};

  std::vector<Triangle> triangles{};

  // A promise that the mesh is closed and wound outwards, and that no region has a negative winding
  // number. Only procedural shapes make it.
  bool solid = false;

  std::vector<Vec3> colors{};  // Empty, or red, green and blue from 0 to 1 for each position.

  // The point from which `positions` are measured. It is zero unless the mesh lies so far from the
  // origin of its space that floats would lose its detail.
  Vec3d origin{};

  Vec3d Position(std::size_t vertex) const { return origin + Widen(positions[vertex]); }

  friend bool operator==(const Mesh&, const Mesh&) = default;
};

// The same triangles in the same order, each with vertices of its own that carry its normal.
Mesh WithFlatNormals(const Mesh& mesh);

}  // namespace gnomon
