#include "reference/scene/fitted_scene.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "reference/base/files.h"
#include "reference/json/document.h"
#include "reference/mesh/box.h"
#include "reference/mesh/mesh_file.h"
#include "reference/mesh/model_reader.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {

Scene ReadScene(const std::filesystem::path& path) {
  if (IsModelFile(path)) return FittedScene(path);
  const std::string text = ReadTextFile(path, {"a scene file", 16});
  return InFile(path, [&] { return ParseScene(text, path.parent_path()); });
}

namespace {

// The stage is fixed, and the model is scaled to fill a ball of radius 1 over its origin. No number
// is round, so that neither the eye nor the lamp lies in a plane of an upright or diagonal face.
constexpr Vec3d kEye{2.03, 3.17, 4.61};
constexpr Vec3d kTarget{0.53, 0.61, -0.13};
constexpr Vec3d kLamp{-4.31, 7.43, 5.09};
constexpr Vec3d kColor{0.95, 0.62, 0.3};

// A level sheet floats this high, so that it does not hide its shadow; anything else clears the
// floor by the gap.
constexpr double kLeastHeight = 0.7;
constexpr double kGap = 0.05;

// As for any object of a scene, these keep its matrices well inside the range of a float.
constexpr double kMinRadius = 1e-12;
constexpr double kMaxRadius = 1e12;

std::string Text(const Vec3d& v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); }

// `objects` come before the floor, each with a comma after it.
std::string StageText(std::string_view objects) {
  return fmt::format(R"({{
  "version": 1,
  "description": "A model over a floor, with a camera and a lamp fitted to it",
  "ambient": [0.25, 0.25, 0.25],
  "camera": {{"position": {}, "look_at": {}, "fov": 37, "fov_rule": "at-least", "near": 0.5}},
  "lights": [{{"type": "point", "position": {}}}],
  "objects": [{}
    {{"name": "floor", "shape": "sheet", "detail": 12, "scale": 24, "casts_shadow": false}}
  ]
}}
)",
                     Text(kEye), Text(kTarget), Text(kLamp), objects);
}

struct Face {
  std::array<Vec3d, 3> corners{};
  Vec3d area_normal{};
};

// A triangle with no area shows nothing, however far it reaches.
template <class Visit>
void ForEachVisibleFace(const Mesh& mesh, const Visit& visit) {
  const std::vector<Vec3>& at = mesh.positions;
  for (const auto& [a, b, c] : mesh.triangles) {
    const Face face{{Widen(at[a]), Widen(at[b]), Widen(at[c])}, AreaNormal(at[a], at[b], at[c])};
    if (face.area_normal != Vec3d{}) visit(face);
  }
}

// The lesser of the areas that the eye and the lamp see, with the mesh turned about y.
double AreaShown(const Mesh& mesh, double degrees) {
  const Matrix back = Rotation({0, -degrees, 0});
  const Vec3d middle{0, kLeastHeight, 0};
  const Vec3d to_eye = TransformDirection(back, Normalize(kEye - middle));
  const Vec3d to_lamp = TransformDirection(back, Normalize(kLamp - middle));
  double seen = 0;
  double lit = 0;
  ForEachVisibleFace(mesh, [&](const Face& face) {
    seen += std::abs(Dot(face.area_normal, to_eye));
    lit += std::abs(Dot(face.area_normal, to_lamp));
  });
  return std::min(seen, lit);
}

// None, unless a flat model would be nearly edge-on.
double TurnFor(const Mesh& mesh) {
  double best = 1.5 * AreaShown(mesh, 0);
  double turn = 0;
  for (const double degrees : {-45, 45, -90, 90, -135, 135, 180}) {
    const double area = AreaShown(mesh, degrees);
    if (area <= best) continue;
    best = area;
    turn = degrees;
  }
  return turn;
}

SceneObject FittedObject(const std::filesystem::path& path) {
  const auto model = std::make_shared<const Model>(ReadModel(path));
  Mesh mesh = Flatten(*model);
  Box box;
  ForEachVisibleFace(mesh, [&](const Face& face) {
    for (const Vec3d& corner : face.corners) box.Add(corner);
  });
  double radius = 0;
  ForEachVisibleFace(mesh, [&](const Face& face) {
    for (const Vec3d& corner : face.corners)
      radius = std::max(radius, Length(corner - box.Middle()));
  });
  if (radius == 0) FailInFile(path, "no triangle has an area, so there is nothing to draw");
  if (radius < kMinRadius || radius > kMaxRadius) {
    FailInFile(path, fmt::format("its radius is {:g}, but must be from {:g} to {:g}", radius,
                                 kMinRadius, kMaxRadius));
  }

  const Vec3d scale = Vec3d{1, 1, 1} / radius;
  const Vec3d rotate{0, TurnFor(mesh), 0};
  const double height = std::max(kLeastHeight, (box.Middle().y - box.low.y) / radius + kGap);
  const Vec3d middle =
      TransformPoint(TransformMatrix(scale, rotate, {}), mesh.origin + box.Middle());
  return {.name = "model",
          .mesh = std::make_shared<const Mesh>(std::move(mesh)),
          .scale = scale,
          .rotate = rotate,
          .translate = Vec3d{0, height, 0} - middle,
          .color = kColor,
          .skin = {.model = model->animations.empty() ? nullptr : model}};
}

}  // namespace

bool IsModelFile(const std::filesystem::path& path) {
  const std::string extension = ExtensionOf(path);
  if (extension == ".json" || extension == ".gltf") return extension == ".gltf";
  // NeHe's models are .txt files, and one that is missing should be told as such.
  if (std::error_code unknown; !is_regular_file(path, unknown)) {
    return HasMeshExtension(path) || extension == ".txt";
  }
  std::string start(std::size_t{1} << 16, '\0');
  start.resize(
      std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  if (start.empty()) return HasMeshExtension(path);
  // A binary STL starts with any 80 bytes, but those and its first triangle hold a zero.
  return start.find('\0') < 134 || !ParseJsonStart(start, {.depth = 1, .values = 1}).is_object();
}

Scene FittedScene(const std::filesystem::path& model) {
  Scene scene = ParseScene(StageText(""), {});
  scene.objects.insert(scene.objects.begin(), FittedObject(model));
  return scene;
}

std::string FittedSceneText(const std::filesystem::path& model) {
  const SceneObject object = FittedObject(model);
  return StageText(fmt::format(R"(
    {{"name": "{}", "mesh": {}, "scale": {}, "rotate": {}, "translate": {}, "color": {}}},)",
                               object.name, Quoted(model.filename().string()), object.scale.x,
                               Text(object.rotate), Text(object.translate), Text(object.color)));
}

}  // namespace gnomon
