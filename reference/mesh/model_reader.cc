#include "reference/mesh/model_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "reference/base/input_error.h"
#include "reference/mesh/assimp_import.h"
#include "reference/mesh/faces.h"
#include "reference/mesh/gltf_reader.h"
#include "reference/mesh/mesh_file.h"
#include "reference/mesh/own_formats.h"

namespace gnomon {
namespace {

Importer other_formats = ImportWithAssimp;

// For a format with no nodes and no skeleton. Each joint gets a node at rest.
Model ModelOf(std::vector<Mesh> meshes) {
  Model model{.nodes = {{}}};
  for (Mesh& mesh : meshes) {
    for (const Influences& influences : mesh.influences) {
      while (model.joints.size() <= std::ranges::max(influences.joints)) {
        const std::string name = fmt::format("joint{}", model.joints.size());
        model.joints.push_back({name, static_cast<std::uint32_t>(model.nodes.size())});
        model.nodes.push_back({.name = name, .parent = 0});
      }
    }
    model.nodes[0].meshes.push_back(static_cast<std::uint32_t>(model.meshes.size()));
    model.meshes.push_back(UsedPart(std::move(mesh)));
  }
  return model;
}

Model ModelOf(Mesh mesh) {
  std::vector<Mesh> meshes;
  meshes.push_back(std::move(mesh));
  return ModelOf(std::move(meshes));
}

std::optional<Model> ParseOwnFormat(std::string_view extension, std::string_view bytes,
                                    const Vec3d& origin) {
  if (extension == ".obj") return ModelOf(ParseObj(bytes, origin));
  if (extension == ".raw") return ModelOf(ParseRaw(bytes, origin));
  if (extension == ".stl") return ModelOf(ParseStl(bytes, origin));
  if (extension == ".n3d") return ModelOf(ParseN3d(bytes, origin).mesh);
  if (extension == ".off" || bytes.starts_with("OFF")) return ModelOf(ParseOff(bytes, origin));
  if (extension == ".ply" || bytes.starts_with("ply")) return ModelOf(ParsePly(bytes, origin));
  if (extension == ".nehe" || (extension == ".txt" && StartsLikeNehe(bytes))) {
    return ModelOf(ParseNehe(bytes, origin));
  }
  return std::nullopt;
}

Model ReadWithNodes(const std::filesystem::path& path, std::string_view bytes) {
  const std::string extension = ExtensionOf(path);
  try {
    if (extension == ".gltf" || extension == ".glb" || bytes.starts_with("glTF"))
      return ParseGltf(path, bytes);
  } catch (const OldGltfError&) {
    if (!HasAssimp()) throw;
  }
  return other_formats(path, bytes);
}

// Each placing of a mesh counts.
std::size_t TrianglesOf(const Model& model) {
  std::size_t triangles = 0;
  for (const Node& node : model.nodes) {
    for (const std::uint32_t mesh : node.meshes) triangles += model.meshes[mesh].triangles.size();
  }
  return triangles;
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
Model ReadPrecisely(Model first, const ReadFrom& read_from) {
  const Vec3d origin = FlattenWithinLimits(first).origin;
  if (origin == Vec3d{}) return first;
  return read_from(origin);
}

}  // namespace

void ImportOtherFormatsWith(Importer importer) { other_formats = importer; }

bool HasMeshExtension(const std::filesystem::path& path) {
  constexpr std::array kOwn{".coor", ".glb", ".gltf", ".n3d", ".nehe", ".obj",
                            ".off",  ".ply", ".poly", ".raw", ".stl"};
  const std::string extension = ExtensionOf(path);
  return std::ranges::count(kOwn, extension) > 0 || AssimpKnows(extension);
}

Model ReadModel(const std::filesystem::path& path) {
  const std::string extension = ExtensionOf(path);
  if (extension == ".coor" || extension == ".poly") {
    const auto read = [&](const Vec3d& origin) { return ModelOf(ReadCoorPoly(path, origin)); };
    return ReadPrecisely(read({}), read);
  }
  return ParseMeshFile(path, [&](std::string_view bytes) {
    const auto parse = [&](const Vec3d& origin) {
      return ParseOwnFormat(extension, bytes, origin);
    };
    if (std::optional<Model> own = parse({})) {
      return ReadPrecisely(std::move(*own),
                           [&](const Vec3d& origin) { return parse(origin).value_or(Model{}); });
    }
    Model model = ReadWithNodes(path, bytes);
    FlattenWithinLimits(model);
    return model;
  });
}

}  // namespace gnomon
