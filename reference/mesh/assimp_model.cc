#include "reference/mesh/assimp_model.h"

#include <assimp/scene.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "reference/base/input_error.h"
#include "reference/mesh/triangulate.h"

namespace gnomon {
namespace {

constexpr std::uint32_t kUnused = std::numeric_limits<std::uint32_t>::max();

Vec3 ToVec3(const aiVector3D& v) { return {v.x, v.y, v.z}; }

Matrix ToMatrix(const aiMatrix4x4& m) {
  return {{{{m.a1, m.a2, m.a3, m.a4},
            {m.b1, m.b2, m.b3, m.b4},
            {m.c1, m.c2, m.c3, m.c4},
            {0, 0, 0, 1}}}};
}

// Breadth first, so parents come first and a deep file cannot exhaust the stack.
std::vector<Node> NodesOf(const aiScene& scene) {
  std::vector<const aiNode*> sources{scene.mRootNode};
  std::vector<Node> nodes(1);
  for (std::uint32_t i = 0; i < sources.size(); ++i) {
    const aiNode& source = *sources[i];
    nodes[i].name = source.mName.C_Str();
    nodes[i].transform = ToMatrix(source.mTransformation);
    for (const std::uint32_t mesh : std::span(source.mMeshes, source.mNumMeshes)) {
      if (mesh >= scene.mNumMeshes) throw InputError("a node places a mesh that does not exist");
      nodes[i].meshes.push_back(mesh);
    }
    for (const aiNode* child : std::span(source.mChildren, source.mNumChildren)) {
      // assimp 5.2 does this to a RAW file with groups, whose meshes then have no place.
      if (child == nullptr) throw InputError("assimp lost one of the file's nodes");
      sources.push_back(child);
      nodes.push_back({.parent = i});
    }
  }
  return nodes;
}

// assimp gives each mesh its own bones, tied to nodes by name. Equal ones become one joint.
class JointTable {
 public:
  explicit JointTable(const std::vector<Node>& nodes) {
    for (std::uint32_t i = 0; i < nodes.size(); ++i) node_named_.emplace(nodes[i].name, i);
  }

  // None for a bone with no node, which can move nothing.
  std::optional<std::uint32_t> IndexOf(const aiBone& bone) {
    const auto node = node_named_.find(bone.mName.C_Str());
    if (node == node_named_.end()) return std::nullopt;
    const Matrix inverse_bind = ToMatrix(bone.mOffsetMatrix);
    std::vector<std::uint32_t>& known = joints_at_node_[node->second];
    for (const std::uint32_t joint : known) {
      if (joints_[joint].inverse_bind == inverse_bind) return joint;
    }
    known.push_back(static_cast<std::uint32_t>(joints_.size()));
    joints_.push_back({node->first, node->second, inverse_bind});
    return known.back();
  }

  const std::vector<Joint>& joints() const { return joints_; }

 private:
  std::map<std::string, std::uint32_t> node_named_;
  std::map<std::uint32_t, std::vector<std::uint32_t>> joints_at_node_;
  std::vector<Joint> joints_;
};

// `kept` maps the source's vertices to the mesh's.
void CopyInfluences(const aiMesh& source, std::span<const std::uint32_t> kept, JointTable& joints,
                    Mesh& mesh) {
  mesh.influences.resize(mesh.positions.size());
  for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
    const std::optional<std::uint32_t> joint = joints.IndexOf(*bone);
    if (!joint) continue;
    for (const aiVertexWeight& pull : std::span(bone->mWeights, bone->mNumWeights)) {
      if (pull.mVertexId >= kept.size()) throw InputError("a joint moves a missing vertex");
      if (!std::isfinite(pull.mWeight)) throw InputError("a joint's weight is not a finite number");
      if (kept[pull.mVertexId] == kUnused) continue;
      mesh.influences[kept[pull.mVertexId]].Add(*joint, pull.mWeight);
    }
  }
  for (Influences& influences : mesh.influences) influences.Normalize();
}

void CopyVertex(const aiMesh& source, std::uint32_t vertex, Mesh& mesh) {
  mesh.positions.push_back(ToVec3(source.mVertices[vertex]));
  if (!IsFinite(mesh.positions.back())) throw InputError("a coordinate is not a finite number");
  if (source.HasNormals()) {
    const Vec3 normal = ToVec3(source.mNormals[vertex]);
    mesh.normals.push_back(IsFinite(normal) ? Narrow(Normalize(Widen(normal))) : Vec3{});
  }
  if (source.HasTextureCoords(0)) {
    const aiVector3D& uv = source.mTextureCoords[0][vertex];
    mesh.uvs.push_back(IsFinite({uv.x, uv.y, 0}) ? Vec2{uv.x, uv.y} : Vec2{});
  }
}

// Keeps only the vertices of polygons, so stray points and lines leave no trace.
Mesh MeshOf(const aiMesh& source, JointTable& joints) {
  Mesh mesh;
  if (!source.HasFaces()) return mesh;
  std::vector<std::uint32_t> kept(source.HasPositions() ? source.mNumVertices : 0, kUnused);
  std::vector<std::uint32_t> polygon;
  for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
    if (face.mNumIndices < 3) continue;
    polygon.clear();
    for (const std::uint32_t vertex : std::span(face.mIndices, face.mNumIndices)) {
      if (vertex >= kept.size()) {
        throw InputError(fmt::format("face {} uses vertex {}, but there are only {}",
                                     &face - source.mFaces, vertex, kept.size()));
      }
      if (kept[vertex] == kUnused) {
        kept[vertex] = static_cast<std::uint32_t>(mesh.positions.size());
        CopyVertex(source, vertex, mesh);
      }
      polygon.push_back(kept[vertex]);
    }
    Triangulate(mesh.positions, polygon, mesh.triangles);
  }
  // Exporters write zero or NaN for a normal that they do not know.
  if (std::ranges::find(mesh.normals, Vec3{}) != mesh.normals.end()) mesh.normals.clear();
  if (source.HasBones()) CopyInfluences(source, kept, joints, mesh);
  return mesh;
}

}  // namespace

Model ModelFromAssimp(const aiScene& scene) {
  if (scene.mRootNode == nullptr) return {};
  Model model{.nodes = NodesOf(scene)};
  JointTable joints(model.nodes);
  for (const aiMesh* source : std::span(scene.mMeshes, scene.mNumMeshes)) {
    try {
      model.meshes.push_back(MeshOf(*source, joints));
    } catch (const InputError& error) {
      throw InputError(fmt::format("mesh {}: {}", model.meshes.size(), error.what()));
    }
  }
  model.joints = joints.joints();
  return model;
}

}  // namespace gnomon
