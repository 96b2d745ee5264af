#include "reference/mesh/model_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "reference/base/input_error.h"
#include "reference/mesh/assimp_import.h"
#include "reference/mesh/guards/guards.h"
#include "reference/mesh/mesh.h"
#include "reference/mesh/mesh_file.h"
#include "reference/mesh/own_formats.h"
#include "reference/mesh/used_vertices.h"

namespace gnomon {
namespace {

// For a format with one mesh and no skeleton. Each joint gets a node at rest.
Model ModelOf(const Mesh& mesh) {
  UsedVertices vertices(mesh);
  std::vector<Triangle> triangles = mesh.triangles;
  for (Triangle& triangle : triangles) {
    for (std::uint32_t& corner : triangle) corner = vertices.Use(corner);
  }
  Model model{.nodes = {{.meshes = {0}}}};
  model.meshes.push_back(std::move(vertices).MeshOf(std::move(triangles)));
  for (const Influences& influences : mesh.influences) {
    while (model.joints.size() <= std::ranges::max(influences.joints)) {
      const std::string name = fmt::format("joint{}", model.joints.size());
      model.joints.push_back({name, static_cast<std::uint32_t>(model.nodes.size())});
      model.nodes.push_back({.name = name, .parent = 0});
    }
  }
  return model;
}

// Each placing of a mesh counts.
std::size_t TrianglesOf(const Model& model) {
  std::size_t triangles = 0;
  for (const Node& node : model.nodes) {
    for (const std::uint32_t mesh : node.meshes) triangles += model.meshes[mesh].triangles.size();
  }
  return triangles;
}

Model ParseModel(std::filesystem::path path, std::string_view bytes, const Vec3d& origin) {
  const std::string extension = ExtensionOf(path);
  if (extension == ".n3d") return ModelOf(ParseN3d(bytes, origin).mesh);
  if (extension == ".nehe" || (extension == ".txt" && StartsLikeNehe(bytes))) {
    return ModelOf(ParseNehe(bytes, origin));
  }
  GuardedFile file = GuardFormat(extension, bytes, origin);
  if (file.triangles == 0U) throw InputError("the file has no triangles");
  Model model = ImportWithAssimp(path.replace_extension(file.extension), std::move(file.bytes));
  if (const std::size_t read = TrianglesOf(model); read < file.triangles.value_or(0)) {
    throw InputError(fmt::format("assimp reads only {} of the file's {} triangles; export it anew",
                                 read, file.triangles.value_or(0)));
  }
  for (Mesh& mesh : model.meshes) {
    mesh.origin = file.origin;
    if (file.normals_are_misread) mesh.normals.clear();
  }
  return model;
}

Mesh FlattenWithinLimits(const Model& model) {
  const std::size_t triangles = TrianglesOf(model);
  if (triangles == 0) throw InputError("the file has no triangles");
  if (const auto cause = TooManyTriangles(triangles)) throw InputError(*cause);
  Mesh whole = Flatten(model);
  if (!std::ranges::all_of(whole.positions, IsFinite)) {
    throw InputError("a node's transform gives a coordinate that is not a finite number");
  }
  return whole;
}

// A first reading finds where the model lies. If that is far away, a second measures the
// coordinates from there, before they are rounded to floats.
template <class ReadFrom>
Model ReadPrecisely(const ReadFrom& read_from) {
  Model model = read_from(Vec3d{});
  const Vec3d origin = FlattenWithinLimits(model).origin;
  if (origin != Vec3d{}) model = read_from(origin);
  return model;
}

}  // namespace

bool HasMeshExtension(const std::filesystem::path& path) {
  const std::string extension = ExtensionOf(path);
  return IsCoorOrPoly(path) || extension == ".n3d" || extension == ".nehe" ||
         AssimpKnows(extension);
}

Model ReadModel(const std::filesystem::path& path) {
  if (IsCoorOrPoly(path)) {
    return ReadPrecisely([&](const Vec3d& origin) { return ModelOf(ReadCoorPoly(path, origin)); });
  }
  return ParseMeshFile(path, [&](std::string_view bytes) {
    return ReadPrecisely([&](const Vec3d& origin) { return ParseModel(path, bytes, origin); });
  });
}

}  // namespace gnomon
