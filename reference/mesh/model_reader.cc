#include "reference/mesh/model_reader.h"

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <fmt/format.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <string>
#include <system_error>
#include <utility>

#include "reference/base/files.h"
#include "reference/base/input_error.h"
#include "reference/mesh/assimp_model.h"
#include "reference/mesh/format_guards.h"

namespace gnomon {
namespace {

constexpr std::uintmax_t kMaxFileGibibytes = 2;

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
  MeshFile file = GuardFormat({path.extension().string(), std::move(bytes)});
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

// assimp's messages may run over several lines, and quote the file's bytes.
std::string OneLine(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return text.erase(text.find_last_not_of(' ') + 1);
}

}  // namespace

Model ReadModel(const std::filesystem::path& path) {
  std::error_code unknown_size;
  const std::uintmax_t size = std::filesystem::file_size(path, unknown_size);
  if (!unknown_size && size > kMaxFileGibibytes << 30) {
    throw InputError(
        fmt::format("{}: a mesh file may be at most {} GiB", path.string(), kMaxFileGibibytes));
  }
  std::string bytes = ReadFile(path);
  try {
    Model model = Import(path, std::move(bytes));
    CheckFlattened(model);
    return model;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), OneLine(error.what())));
  }
}

}  // namespace gnomon
