#include "reference/scene/scene_reader.h"

#include <vector>

#include "reference/frame/frame.h"
#include "reference/json/document.h"
#include "reference/json/json_field.h"
#include "reference/scene/part_readers.h"
#include "reference/scene/value_reader.h"

namespace gnomon {
namespace {

constexpr int kVersion = 1;

constexpr std::size_t kMaxNesting = 64;
// Each level of objects is a list and an object; the root and the last object's lists add two. No
// scene file of the greatest size has room for so many values.
constexpr JsonLimits kLimits{.depth = 2 * kMaxNesting + 2, .values = 1 << 24};
constexpr std::size_t kMaxEarlierTimes = 64;

Scene ReadRoot(const JsonField& root, const std::filesystem::path& folder) {
  if (const auto value = root.Find("version")) value->RequireVersion(kVersion);
  root.AllowKeys({"$schema", "version", "description", "size", "background", "ambient", "camera",
                  "lights", "objects", "shadow", "time", "after", "lighting", "selection",
                  "matrix_order", "samples", "window", "depth_format", "paths"});
  if (const auto value = root.Find("$schema")) value->Line();  // Only editors follow it.
  MatrixReader matrices(root);
  Scene scene;
  if (const auto value = root.Find("description")) scene.description = value->Line();
  if (const auto value = root.Find("size")) {
    const std::vector<JsonField> size = value->List(2, 2);
    scene.width = size[0].Integer(1, kMaxImageSize);
    scene.height = size[1].Integer(1, kMaxImageSize);
  }
  scene.target = ReadSceneTarget(root);
  if (const auto value = root.Find("time")) scene.time = value->Number(-kMaxSeconds, kMaxSeconds);
  ReadAnimatedColor(root, "background", scene.background, scene.background_track);
  ReadAnimatedColor(root, "ambient", scene.ambient, scene.ambient_track);
  if (const auto value = root.Find("camera")) scene.camera = ReadCamera(*value, matrices);
  if (const auto value = root.Find("shadow")) scene.shadow = ReadSceneShadow(*value);
  if (root.Find("lighting")) ReadSceneLighting(root, scene);
  if (const auto value = root.Find("selection")) scene.selection = value->Boolean();
  if (const auto value = root.Find("after")) {
    for (const JsonField& time : value->List(0, kMaxEarlierTimes)) {
      scene.earlier_times.push_back(time.Number(-kMaxSeconds, kMaxSeconds));
    }
  }
  ReadLightsAndObjects(root, folder, matrices, scene);
  matrices.Finish();
  return scene;
}

}  // namespace

Scene ParseScene(std::string_view text, const std::filesystem::path& folder) {
  const Json root = ParseJsonText(text, kLimits);
  return ReadRoot(JsonField(root), folder);
}

}  // namespace gnomon
