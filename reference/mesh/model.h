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
  // In Model::poses. A node without one has its parent's morph weights, as an instance does.
  std::optional<std::uint32_t> pose{};
};

// What an animation can change in a node.
struct Pose {
  std::vector<double> translation{0, 0, 0};
  std::vector<double> rotation{0, 0, 0, 1};  // A quaternion, of any length.
  std::vector<double> scale{1, 1, 1};
  std::vector<double> weights{};  // One for each morph target of its meshes.
};

Matrix MatrixOf(const Pose& pose);

enum class Interpolation : std::uint8_t { kStep, kLinear, kCubic };

struct Channel {
  std::uint32_t pose = 0;
  std::vector<double> Pose::* property = nullptr;
  Interpolation interpolation = Interpolation::kLinear;
  std::vector<double> times{};   // At least one, in order.
  std::vector<double> values{};  // For each time. A cubic one lies between its two tangents.
};

struct Animation {
  std::string name{};
  std::vector<Channel> channels{};
};

// Offsets of a mesh's vertices. Each list is empty, or has an entry for each vertex.
struct MorphTarget {
  std::vector<Vec3> positions{};
  std::vector<Vec3> normals{};
};

struct Deformer {
  std::vector<MorphTarget> targets{};
  // Equally many for each vertex, if four joints are too few. Then it is with these that the
  // weights of Mesh::influences sum to 1.
  std::vector<Influences> lighter_influences{};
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
  std::vector<Deformer> deformers{};  // Empty, or one for each mesh.
  std::vector<Pose> poses{};
  std::vector<Animation> animations{};
};

// Moves the nodes and sets the morph weights. An animation repeats after its last keyframe.
void Play(std::size_t animation, double time, Model& model);

// Every placed mesh as one, in the model's space and with no influences. A mirrored part keeps its
// outside. As in glTF, a skinned vertex is placed by its joints as their nodes stand, and not by
// its mesh's node. If any part has normals, those without get flat ones; missing uvs are zero.
// If the result lies far from the origin for its size, Mesh::origin is its middle.
Mesh Flatten(const Model& model);

}  // namespace gnomon
