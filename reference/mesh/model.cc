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

// A mesh with all that moves it.
struct Part {
  const Mesh& mesh;
  const Deformer& deformer;
  std::span<const double> morph_weights;
  const Placement& node;
  std::span<const Placement> joints;

  Vec3d Morphed(Vec3d value, std::vector<Vec3> MorphTarget::* list, std::size_t vertex) const {
    for (std::size_t i = 0; i < deformer.targets.size(); ++i) {
      const std::vector<Vec3>& offsets = deformer.targets[i].*list;
      if (morph_weights[i] == 0 || offsets.empty()) continue;
      value = value + morph_weights[i] * Widen(offsets[vertex]);
    }
    return value;
  }

  bool IsSkinned(std::size_t vertex) const {
    return !mesh.influences.empty() && mesh.influences[vertex].weights[0] > 0;
  }

  // What places a vertex: its joints, or without any its mesh's node.
  template <class Pull>
  void ForEachPull(std::size_t vertex, const Pull& pull) const {
    if (!IsSkinned(vertex)) return pull(node, 1);
    const std::size_t more = deformer.lighter_influences.size() / mesh.positions.size();
    for (std::size_t set = 0; set <= more; ++set) {
      const Influences& four =
          set == 0 ? mesh.influences[vertex] : deformer.lighter_influences[vertex * more + set - 1];
      for (std::size_t i = 0; i < 4 && four.weights[i] > 0; ++i)
        pull(joints[four.joints[i]], four.weights[i]);
    }
  }

  bool Mirrors(std::size_t vertex) const {
    return (IsSkinned(vertex) ? joints[mesh.influences[vertex].joints[0]] : node).mirrors;
  }
};

std::span<const double> MorphWeights(const Model& model, const Node& node) {
  const auto pose = node.pose || !node.parent ? node.pose : model.nodes[*node.parent].pose;
  return pose ? model.poses[*pose].weights : std::span<const double>{};
}

Mesh Placed(const Part& part, const Vec3d& origin) {
  const Mesh& mesh = part.mesh;
  Mesh placed{.uvs = mesh.uvs, .triangles = mesh.triangles, .colors = mesh.colors};
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const Vec3d own_position = part.Morphed(mesh.Position(vertex), &MorphTarget::positions, vertex);
    const Vec3d own_normal = mesh.normals.empty() ? Vec3d{}
                                                  : part.Morphed(Widen(mesh.normals[vertex]),
                                                                 &MorphTarget::normals, vertex);
    Vec3d position;
    Vec3d normal;
    double total = 0;  // Weights in floats miss 1, which would show far from the origin.
    part.ForEachPull(vertex, [&](const Placement& placement, double weight) {
      position = position + weight * TransformPoint(placement.points, own_position);
      normal = normal + weight * TransformDirection(placement.normals, own_normal);
      total += weight;
    });
    placed.positions.push_back(Narrow(position / total - origin));
    if (!mesh.normals.empty()) placed.normals.push_back(Narrow(Normalize(normal)));
  }
  for (Triangle& triangle : placed.triangles) {
    if (part.Mirrors(triangle[0])) std::swap(triangle[1], triangle[2]);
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

  const Deformer none;
  Mesh whole{.origin = origin};
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    for (const std::uint32_t mesh : model.nodes[node].meshes) {
      Mesh part =
          Placed({model.meshes[mesh], model.deformers.empty() ? none : model.deformers[mesh],
                  MorphWeights(model, model.nodes[node]), nodes[node], joints},
                 origin);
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
