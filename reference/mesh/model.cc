#include "reference/mesh/model.h"

#include <span>
#include <utility>

#include "reference/mesh/box.h"

namespace gnomon {
namespace {

struct Placement {
  explicit Placement(const Matrix& matrix)
      : points(matrix), normals(NormalMatrix(matrix)), mirrors(AffineDeterminant(matrix) < 0) {}

  Matrix points;
  Matrix normals;
  bool mirrors;
};

struct Pull {
  const Placement* placement = nullptr;
  double weight = 0;
};

// What places a vertex, the heaviest first: its joints, or without any its mesh's node.
std::array<Pull, 4> PullsOn(const Mesh& mesh, std::size_t vertex, const Placement& node,
                            std::span<const Placement> joints) {
  std::array<Pull, 4> pulls{{{&node, 1}}};
  if (mesh.influences.empty()) return pulls;
  const Influences& influences = mesh.influences[vertex];
  for (std::size_t i = 0; i < pulls.size() && influences.weights[i] > 0; ++i) {
    pulls[i] = {&joints[influences.joints[i]], influences.weights[i]};
  }
  return pulls;
}

Mesh Placed(const Mesh& mesh, const Placement& node, std::span<const Placement> joints,
            const Vec3d& origin) {
  Mesh placed{.uvs = mesh.uvs, .triangles = mesh.triangles, .colors = mesh.colors};
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const Vec3d own_position = mesh.Position(vertex);
    const Vec3d own_normal = mesh.normals.empty() ? Vec3d{} : Widen(mesh.normals[vertex]);
    Vec3d position;
    Vec3d normal;
    double total = 0;  // Weights in floats miss 1, which would show far from the origin.
    for (const auto& [placement, weight] : PullsOn(mesh, vertex, node, joints)) {
      if (weight == 0) break;
      position = position + weight * TransformPoint(placement->points, own_position);
      normal = normal + weight * TransformDirection(placement->normals, own_normal);
      total += weight;
    }
    placed.positions.push_back(Narrow(position / total - origin));
    if (!mesh.normals.empty()) placed.normals.push_back(Narrow(Normalize(normal)));
  }
  for (Triangle& triangle : placed.triangles) {
    const bool mirrored = PullsOn(mesh, triangle[0], node, joints)[0].placement->mirrors;
    if (mirrored) std::swap(triangle[1], triangle[2]);
  }
  return placed;
}

void Append(const Mesh& part, Mesh& whole) {
  const auto first = static_cast<std::uint32_t>(whole.positions.size());
  whole.positions.insert(whole.positions.end(), part.positions.begin(), part.positions.end());
  whole.normals.insert(whole.normals.end(), part.normals.begin(), part.normals.end());
  whole.uvs.insert(whole.uvs.end(), part.uvs.begin(), part.uvs.end());
  whole.colors.insert(whole.colors.end(), part.colors.begin(), part.colors.end());
  for (const auto& [a, b, c] : part.triangles) {
    whole.triangles.push_back({first + a, first + b, first + c});
  }
}

Mesh FlattenFrom(const Vec3d& origin, const Model& model) {
  std::vector<Placement> nodes;
  nodes.reserve(model.nodes.size());
  bool has_normals = false;
  bool has_uvs = false;
  bool has_colors = false;
  for (const Node& node : model.nodes) {
    nodes.emplace_back(node.parent ? nodes[*node.parent].points * node.transform : node.transform);
    for (const std::uint32_t mesh : node.meshes) {
      has_normals = has_normals || !model.meshes[mesh].normals.empty();
      has_uvs = has_uvs || !model.meshes[mesh].uvs.empty();
      has_colors = has_colors || !model.meshes[mesh].colors.empty();
    }
  }
  std::vector<Placement> joints;
  joints.reserve(model.joints.size());
  for (const Joint& joint : model.joints) {
    joints.emplace_back(nodes[joint.node].points * joint.inverse_bind);
  }

  Mesh whole{.origin = origin};
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    for (const std::uint32_t mesh : model.nodes[node].meshes) {
      Mesh part = Placed(model.meshes[mesh], nodes[node], joints, origin);
      if (has_normals && part.normals.empty()) part = WithFlatNormals(part);
      if (has_uvs) part.uvs.resize(part.positions.size());
      if (has_colors) part.colors.resize(part.positions.size(), {1, 1, 1});
      Append(part, whole);
    }
  }
  return whole;
}

// The middle of the positions, if they are far from zero for their size. Nearer than 64 sizes, a
// float still holds 2^-18 of the size.
std::optional<Vec3d> FarMiddle(const Mesh& mesh) {
  Box box;
  for (const Vec3& position : mesh.positions) box.Add(Widen(position));
  if (Length(box.Middle()) > 64 * box.Diagonal()) return box.Middle();
  return std::nullopt;
}

}  // namespace

Mesh Flatten(const Model& model) {
  Mesh whole = FlattenFrom({}, model);
  // The middle is only as exact as the floats were, so it may take a second step to get there.
  for (int step = 0; step < 2; ++step) {
    const std::optional<Vec3d> middle = FarMiddle(whole);
    if (!middle) break;
    whole = FlattenFrom(whole.origin + *middle, model);
  }
  return whole;
}

}  // namespace gnomon
