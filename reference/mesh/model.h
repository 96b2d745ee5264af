#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reference/math/matrix.h"
#include "reference/mesh/mesh.h"

namespace gnomon {

struct Node {
  std::string name{};
  std::optional<std::uint32_t> parent{};  // It comes earlier in Model::nodes.
  Matrix transform{};                     // To the parent's space.
  std::vector<std::uint32_t> meshes{};    // Several nodes may place one mesh.
};

struct Joint {
  std::string name{};
  std::uint32_t node = 0;
  Matrix inverse_bind{};  // From the mesh's space to the node's.
};

// What a mesh file holds.
struct Model {
  std::vector<Mesh> meshes{};
  std::vector<Node> nodes{};
  std::vector<Joint> joints{};
};

// Every placed mesh as one, in the model's space and with no influences. A mirrored part keeps its
// outside. As in glTF, a skinned vertex is placed by its joints as their nodes stand, and not by
// its mesh's node. If any part has normals, those without get flat ones; missing uvs are zero.
// If the result lies far from the origin for its size, Mesh::origin is its middle.
Mesh Flatten(const Model& model);

}  // namespace gnomon
