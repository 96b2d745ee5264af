#include "reference/mesh/model_reader.h"

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <fmt/format.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <optional>
#include <string>
#include <utility>

#include "reference/base/input_error.h"
#include "reference/mesh/assimp_model.h"
#include "reference/mesh/coor_poly_reader.h"
#include "reference/mesh/format_guards.h"
#include "reference/mesh/mesh_file.h"
#include "reference/mesh/n3d_reader.h"
#include "reference/mesh/nehe_reader.h"

namespace gnomon {
namespace {

// The disk, with one file's contents given. A model's other files are still found beside it.
class DiskWithFile : public Assimp::DefaultIOSystem {
 public:
  DiskWithFile(std::string path, std::string bytes)
      : path_(std::move(path)), bytes_(std::move(bytes)) {}

  bool Exists(const char* path) const override {
    return path == path_ || DefaultIOSystem::Exists(path);
  }

  Assimp::IOStream* Open(const char* path, const char* mode) override {
    if (path != path_) return DefaultIOSystem::Open(path, mode);
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes_.data()),
                                      bytes_.size());
  }

 private:
  std::string path_;
  std::string bytes_;
};

Model Import(std::filesystem::path path, std::string bytes) {
  MeshFile file = GuardFormat({ExtensionOf(path), std::move(bytes)});
  path.replace_extension(file.extension);
  Assimp::Importer importer;
  // The importer owns its handler.
  importer.SetIOHandler(new DiskWithFile(path.string(), std::move(file.bytes)));
  // Otherwise assimp makes up triangles for a file that holds only a skeleton.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = importer.ReadFile(path.string(), 0);
  if (scene == nullptr) {
    throw InputError(fmt::format("cannot read as a mesh: {}", importer.GetErrorString()));
  }
  return ModelFromAssimp(*scene);
}

void CheckFlattened(const Model& model) {
  std::size_t triangles = 0;
  for (const Node& node : model.nodes) {
    for (const std::uint32_t mesh : node.meshes) triangles += model.meshes[mesh].triangles.size();
  }
  if (triangles == 0) throw InputError("the file has no triangles");
  if (triangles > kMaxTriangles) {
    throw InputError(fmt::format("{} triangles, but the limit is {}", triangles, kMaxTriangles));
  }
  if (!std::ranges::all_of(Flatten(model).positions, IsFinite)) {
    throw InputError("a node's transform gives a coordinate that is not a finite number");
  }
}

// As for assimp's formats, stray vertices leave no trace, and one unknown normal makes all flat.
Mesh Tidied(const Mesh& source) {
  Mesh mesh{.triangles = source.triangles};
  std::vector<std::optional<std::uint32_t>> kept(source.positions.size());
  for (Triangle& triangle : mesh.triangles) {
    for (std::uint32_t& vertex : triangle) {
      if (!kept[vertex]) {
        kept[vertex] = static_cast<std::uint32_t>(mesh.positions.size());
        mesh.positions.push_back(source.positions[vertex]);
        if (!source.normals.empty()) mesh.normals.push_back(source.normals[vertex]);
        if (!source.uvs.empty()) mesh.uvs.push_back(source.uvs[vertex]);
        if (!source.influences.empty()) mesh.influences.push_back(source.influences[vertex]);
      }
      vertex = *kept[vertex];
    }
  }
  for (Vec3& normal : mesh.normals) {
    normal = IsFinite(normal) ? Narrow(Normalize(Widen(normal))) : Vec3{};
  }
  if (std::ranges::find(mesh.normals, Vec3{}) != mesh.normals.end()) mesh.normals.clear();
  return mesh;
}

// For a format with one mesh and no skeleton. Each joint gets a node at rest.
Model ModelOf(const Mesh& mesh) {
  Model model{.nodes = {{.meshes = {0}}}};
  model.meshes.push_back(Tidied(mesh));
  for (const Influences& influences : mesh.influences) {
    while (model.joints.size() <= std::ranges::max(influences.joints)) {
      const std::string name = fmt::format("joint{}", model.joints.size());
      model.joints.push_back({name, static_cast<std::uint32_t>(model.nodes.size())});
      model.nodes.push_back({.name = name, .parent = 0});
    }
  }
  return model;
}

Model ParseModel(const std::filesystem::path& path, std::string bytes) {
  const std::string extension = ExtensionOf(path);
  if (extension == ".n3d") return ModelOf(ParseN3d(bytes).mesh);
  if (extension == ".nehe" || (extension == ".txt" && StartsLikeNehe(bytes))) {
    return ModelOf(ParseNehe(bytes));
  }
  return Import(path, std::move(bytes));
}

}  // namespace

Model ReadModel(const std::filesystem::path& path) {
  if (IsCoorOrPoly(path)) return ModelOf(ReadCoorPoly(path));
  return ParseMeshFile(path, [&](std::string bytes) {
    Model model = ParseModel(path, std::move(bytes));
    CheckFlattened(model);
    return model;
  });
}

}  // namespace gnomon
