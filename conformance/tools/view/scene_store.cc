#include "conformance/tools/view/scene_store.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <functional>
#include <nlohmann/json.hpp>

#include "conformance/tools/report/text.h"
#include "reference/base/input_error.h"
#include "reference/base/text_lines.h"
#include "reference/json/document.h"
#include "reference/mesh/box.h"
#include "reference/mesh/mesh_file.h"
#include "reference/mesh/model_reader.h"
#include "reference/scene/animation.h"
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
constexpr std::size_t kMaxNameBytes = 96;  // With a number, it fits a tar file's 100.
constexpr std::array<std::string_view, 7> kUploadFormats{".obj", ".ply",  ".stl", ".off",
                                                         ".n3d", ".nehe", ".coor"};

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

// Vertices that no triangle uses do not count.
Extent ExtentOf(const Mesh& mesh) {
  Box box;
  for (const Triangle& triangle : mesh.triangles) {
    for (const std::uint32_t corner : triangle) box.Add(mesh.Position(corner));
  }
  const Vec3d sides = box.high - box.low;
  return {box.Middle(), std::max({sides.x, sides.y, sides.z})};
}

// Makes the object turn and grow about its mesh's middle, in the form of `fit` in scene_file.js.
void Centre(const SceneObject& fitted, OrderedJson& object) {
  const auto list = [](const Vec3d& v) { return OrderedJson{v.x, v.y, v.z}; };
  const auto [middle, size] = ExtentOf(*fitted.mesh);
  OrderedJson model = object;
  model.erase("rotate");
  model.update({{"name", "centred"}, {"scale", 1 / size}, {"translate", list(-middle / size)}});
  object = {{"name", fitted.name},
            {"scale", fitted.scale.x * size},
            {"rotate", list(fitted.rotate)},
            {"translate", list(TransformPoint(LocalMatrix(fitted), middle))},
            {"children", OrderedJson::array({model})}};
}

// Says in the file which animations play, so that a saved scene renders as it was shown.
void NameAnimations(const std::vector<SceneObject>& objects, OrderedJson& list) {
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const std::optional<std::size_t>& animation = objects[i].skin.animation;
    if (animation) list[i].emplace("animation", *animation);
    if (!objects[i].children.empty()) NameAnimations(objects[i].children, list[i]["children"]);
  }
}

void CheckUpload(const Upload& upload) {
  const std::string& name = upload.name;
  const std::string extension = ExtensionOf(name);
  if (std::ranges::find(kUploadFormats, extension) == kUploadFormats.end() ||
      (extension == ".coor") != upload.poly.has_value()) {
    throw InputError(name +
                     ": a model must be OBJ, PLY, STL, OFF, .n3d, .nehe, or .coor with .poly");
  }
  if (name.size() > kMaxNameBytes || name.starts_with('.') ||
      name.find_first_of("/\\") != std::string::npos || Printable(name) != name) {
    throw InputError(fmt::format(
        "{}: a name has up to {} bytes of printable text, with no slash and no dot at its start",
        Printable(name), kMaxNameBytes));
  }
}

// Returns the path of the file that a scene would name.
std::filesystem::path WriteUpload(const Upload& upload, const std::filesystem::path& path) {
  if (upload.poly) WriteFile(std::filesystem::path(path).replace_extension(".poly"), *upload.poly);
  WriteFile(path, upload.bytes);
  return path;
}

// A pair shares its stem, and the user may unpack the download where case does not count.
std::string StemKey(const std::filesystem::path& name) {
  std::string stem = name.stem();
  for (char& c : stem) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return stem;
}

}  // namespace

SceneStore::SceneStore(const std::filesystem::path& scene_file) {
  Scene read = ReadScene(scene_file);  // A mistake in it is told before anything is served.
  std::filesystem::permissions(folder_.path(), std::filesystem::perms::owner_all);
  OrderedJson scene = ParseJson(IsModelFile(scene_file) ? FittedSceneText(scene_file)
                                                        : TextOf(ReadFile(scene_file)));
  PlayModels(read.objects);
  if (!read.objects.empty()) NameAnimations(read.objects, scene["objects"]);
  if (IsModelFile(scene_file)) Centre(read.objects.at(0), scene["objects"][0]);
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

UploadedModel SceneStore::Add(const Upload& upload) {
  CheckUpload(upload);
  const std::size_t total = uploaded_bytes_ + upload.bytes.size() + upload.poly.value_or("").size();
  if (total > kMaxUploadedBytes || upload_stems_.size() == kMaxUploads) {
    throw InputError(fmt::format("one viewer takes at most {} uploads, and {} MiB in all",
                                 kMaxUploads, kMaxUploadedBytes >> 20));
  }
  // It is tried apart from the others, under the name that the user knows.
  const std::filesystem::path trial = folder_.path() / "trial";
  remove_all(trial);
  create_directory(trial);
  UploadedModel model{.name = FreeName(upload.name)};
  model.mesh = HidingFolder(
      trial, [&] { return Flatten(ReadModel(WriteUpload(upload, trial / upload.name))); });
  model.extent = ExtentOf(model.mesh);
  if (model.extent.size == 0) throw InputError(upload.name + ": all its corners are one point");

  WriteUpload(upload, folder_.path() / model.name);
  uploaded_bytes_ = total;
  upload_stems_.insert(StemKey(model.name));
  permitted_files_.insert(model.name);
  return model;
}

std::filesystem::path SceneStore::FreeName(const std::filesystem::path& wanted) const {
  std::filesystem::path name = wanted;
  for (int number = 2; upload_stems_.contains(StemKey(name)); ++number) {
    name = fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string());
  }
  return name;
}

Scene SceneStore::ReadWhole(const std::string& text) const {
  return HidingFolder(folder_.path(), [&] { return ReadScene(folder_.Write(kSceneFile, text)); });
}

}  // namespace gnomon
