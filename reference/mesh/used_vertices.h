#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "reference/mesh/mesh.h"

namespace gnomon {

// Copies a file's vertices in the order in which its faces use them, so that stray points and
// lines leave no trace.
class UsedVertices {
 public:
  // The source must outlive this. Its normals and uvs may hold anything.
  explicit UsedVertices(const Mesh& source);

  // The vertex's number in the copy.
  std::uint32_t Use(std::uint32_t vertex);

  const std::vector<Vec3>& positions() const { return copy_.positions; }

  // `triangles` are of numbers from Use. Exporters write zero or NaN for a normal that they do not
  // know, and one such makes the whole mesh flat.
  Mesh MeshOf(std::vector<Triangle> triangles) &&;

 private:
  const Mesh& source_;
  std::vector<std::optional<std::uint32_t>> numbers_;
  Mesh copy_;
};

}  // namespace gnomon
