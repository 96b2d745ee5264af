#include "conformance/tools/view/scene_store.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>

#include "conformance/tools/report/text.h"
#include "reference/base/input_error.h"
#include "reference/base/text_lines.h"
#include "reference/json/document.h"
#include "reference/mesh/mesh_file.h"
#include "reference/mesh/model_reader.h"
#include "reference/scene/fitted_scene.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr const char* kSceneFile = "scene.json";
// More than any scene has; the depth bounds the recursion here.
constexpr JsonLimits kLimits{.depth = 256, .values = 1 << 24};
constexpr std::size_t kMaxUploadedBytes = std::size_t{256} << 20;
constexpr std::size_t kMaxUploads = 256;
constexpr std::array<std::string_view, 8> kUploadFormats{".obj", ".ply",  ".stl",  ".off",
                                                         ".n3d", ".nehe", ".coor", ".poly"};

OrderedJson ParseJson(const std::string& text) {
  if (!ParseJsonText(text, kLimits).is_object()) throw InputError("a scene is a JSON object");
  return OrderedJson::parse(text, nullptr, true, /*ignore_comments=*/true);
}

// These are all the keys by which a scene names a file.
void ForEachPath(OrderedJson& value, const std::function<void(std::string&)>& visit) {
  if (!value.is_structured()) return;
  for (const char* key : {"mesh", "file"}) {
    if (value.contains(key) && value[key].is_string()) visit(value[key].get_ref<std::string&>());
  }
  for (OrderedJson& child : value) ForEachPath(child, visit);
}

// The temporary folder means nothing to the user.
template <class Work>
auto HidingFolder(const std::filesystem::path& folder, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    std::string message = error.what();
    for (const std::string& part : {(folder / kSceneFile).string() + ": ", folder.string() + "/"}) {
      for (auto at = message.find(part); at != std::string::npos; at = message.find(part)) {
        message.erase(at, part.size());
      }
    }
    throw InputError(message);
  }
}

}  // namespace

SceneStore::SceneStore(const std::filesystem::path& scene_file) {
  ReadScene(scene_file);  // A mistake in it is told before anything is served.
  std::filesystem::permissions(folder_.path(), std::filesystem::perms::owner_all);
  OrderedJson scene = ParseJson(IsModelFile(scene_file) ? FittedSceneText(scene_file)
                                                        : TextOf(ReadFile(scene_file)));
  ForEachPath(scene, [&](std::string& path) {
    const std::filesystem::path file = absolute(scene_file).parent_path() / path;
    path = canonical(file.parent_path()) / file.filename();
    permitted_files_.insert(path);
  });
  original_ = scene.dump(-1, ' ', /*ensure_ascii=*/true);
}

Scene SceneStore::Read(const std::string& text) {
  OrderedJson scene = ParseJson(text);
  ForEachPath(scene, [&](const std::string& path) {
    if (permitted_files_.contains(path)) return;
    throw InputError(path + ": only the scene's own files and uploaded models may be used");
  });
  OrderedJson moving = OrderedJson::object();
  const auto copy = [&](const char* key) {
    if (scene.contains(key)) moving[key] = scene[key];
  };
  for (const char* key : {"camera", "time", "size"}) copy(key);
  if (moving.contains("camera") && moving["camera"].contains("projection")) copy("matrix_order");
  for (const char* key : {"camera", "time"}) scene.erase(key);
  if (std::string rest = scene.dump(); rest != last_text_) {
    last_ = ReadWhole(text);
    last_text_ = std::move(rest);
  } else {
    const Scene moved = ReadWhole(moving.dump());
    last_.camera = moved.camera;
    last_.time = moved.time;
  }
  return last_;
}

void SceneStore::Upload(const std::string& name, const std::string& bytes) {
  if (std::ranges::find(kUploadFormats, ExtensionOf(name)) == kUploadFormats.end()) {
    throw InputError(name +
                     ": a model must be OBJ, PLY, STL, OFF, .n3d, .nehe, or .coor with .poly");
  }
  if (Slug(name) != name) {
    throw InputError(name + ": a name has up to 100 letters, digits, dots, dashes and underscores");
  }
  std::size_t total = bytes.size();
  for (const auto& [other, size] : upload_sizes_) total += other == name ? 0 : size;
  if (total > kMaxUploadedBytes || upload_sizes_.size() == kMaxUploads) {
    throw InputError(fmt::format("one viewer takes at most {} uploads, and {} MiB in all",
                                 kMaxUploads, kMaxUploadedBytes >> 20));
  }
  folder_.Write(name, bytes);
  upload_sizes_[name] = bytes.size();
  permitted_files_.erase(name);
  last_text_.clear();
}

double SceneStore::AddModel(const std::string& name) {
  if (!upload_sizes_.contains(name)) throw InputError(name + ": no such file was uploaded");
  const Mesh mesh =
      HidingFolder(folder_.path(), [&] { return Flatten(ReadModel(folder_.path() / name)); });
  double reach = 0;
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const Vec3d p = mesh.Position(vertex);
    reach = std::max({reach, std::abs(p.x), std::abs(p.y), std::abs(p.z)});
  }
  if (reach == 0) throw InputError(name + ": all its vertices are at the origin");
  permitted_files_.insert(name);
  return reach;
}

Scene SceneStore::ReadWhole(const std::string& text) const {
  return HidingFolder(folder_.path(), [&] { return ReadScene(folder_.Write(kSceneFile, text)); });
}

}  // namespace gnomon
