#include "reference/mesh/assimp_import.h"

#include <assimp/scene.h>
#include <fmt/format.h>

#include <cmath>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "reference/base/input_error.h"
#include "reference/mesh/faces.h"

namespace gnomon {
namespace {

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
  std::vector<std::size_t> levels{0};  // Below the root, which assimp often adds.
  for (std::uint32_t i = 0; i < sources.size(); ++i) {
    const aiNode& source = *sources[i];
    nodes[i].name = source.mName.C_Str();
    nodes[i].transform = ToMatrix(source.mTransformation);
    for (const std::uint32_t mesh : std::span(source.mMeshes, source.mNumMeshes)) {
      if (mesh >= scene.mNumMeshes) throw InputError("a node places a mesh that does not exist");
      nodes[i].meshes.push_back(mesh);
    }
    for (const aiNode* child : std::span(source.mChildren, source.mNumChildren)) {
      if (child == nullptr) throw InputError("assimp lost one of the file's nodes");
      sources.push_back(child);
      nodes.push_back({.parent = i});
      levels.push_back(levels[i] + 1);
      if (const auto cause = TooManyNodes(nodes.size() - 1, levels.back()))
        throw InputError(*cause);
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

std::vector<Influences> InfluencesOf(const aiMesh& source, JointTable& joints) {
  std::vector<Influences> all(source.mNumVertices);
  for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
    const std::optional<std::uint32_t> joint = joints.IndexOf(*bone);
    if (!joint) continue;
    for (const aiVertexWeight& pull : std::span(bone->mWeights, bone->mNumWeights)) {
      if (pull.mVertexId >= all.size()) throw InputError("a joint moves a missing vertex");
      if (!std::isfinite(pull.mWeight)) throw InputError("a joint's weight is not a finite number");
      all[pull.mVertexId].Add(*joint, pull.mWeight);
    }
  }
  for (Influences& influences : all) influences.Normalize();
  return all;
}

Mesh VerticesOf(const aiMesh& source, JointTable& joints) {
  Mesh mesh;
  if (!source.HasPositions()) return mesh;
  for (std::uint32_t i = 0; i < source.mNumVertices; ++i) {
    mesh.positions.push_back(ToVec3(source.mVertices[i]));
    if (source.HasNormals()) mesh.normals.push_back(ToVec3(source.mNormals[i]));
    if (source.HasTextureCoords(0)) {
      mesh.uvs.push_back({source.mTextureCoords[0][i].x, source.mTextureCoords[0][i].y});
    }
  }
  if (source.HasBones()) mesh.influences = InfluencesOf(source, joints);
  return mesh;
}

Mesh MeshOf(const aiMesh& source, JointTable& joints) {
  if (!source.HasFaces()) return {};
  Mesh mesh = VerticesOf(source, joints);
  for (std::size_t face = 0; face < source.mNumFaces; ++face) {
    AddFace({source.mFaces[face].mIndices, source.mFaces[face].mNumIndices}, face, mesh);
  }
  return UsedPart(std::move(mesh));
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
