
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "reference/base/input_error.h"
#include "reference/base/paths.h"
#include "reference/mesh/model_reader.h"
#include "reference/mesh/shapes.h"
#include "reference/scene/part_readers.h"
#include "reference/scene/scene_totals.h"
#include "reference/scene/value_reader.h"

namespace gnomon {
namespace {

// Here a float still tells the texels of a 256-texel image apart.
constexpr double kMaxUv = 65'536;

Vec3 ReadNormal(const JsonField& field) { return Narrow(Normalize(ReadDirection(field))); }
Vec3 ReadVertexColor(const JsonField& field) { return Narrow(ReadColor(field)); }

Vec2 ReadUv(const JsonField& field) {
  const std::vector<JsonField> items = field.List(2, 2);
  return {static_cast<float>(items[0].Number(-kMaxUv, kMaxUv)),
          static_cast<float>(items[1].Number(-kMaxUv, kMaxUv))};
}

// Empty if the batch lacks the key.
template <class Value>
std::vector<Value> ReadPerPosition(const JsonField& batch, std::string_view key,
                                   std::size_t positions, Value (*read)(const JsonField&)) {
  std::vector<Value> values;
  const auto list = batch.Find(key);
  if (!list) return values;
  for (const JsonField& item : list->List(0, 3 * kMaxTriangles)) values.push_back(read(item));
  if (values.size() != positions) {
    list->Fail(fmt::format("expected one for each of the {} positions, found {}", positions,
                           values.size()));
  }
  return values;
}

}  // namespace

Mesh ReadBatch(const JsonField& field) {
  field.AllowKeys({"positions", "triangles", "normals", "colors", "uvs"});
  Mesh mesh;
  for (const JsonField& item : field.Get("positions").List(3, 3 * kMaxTriangles)) {
    mesh.positions.push_back(Narrow(ReadVector(item)));
  }
  const std::size_t count = mesh.positions.size();
  const auto index = [&](const JsonField& corner) {
    return static_cast<std::uint32_t>(corner.Integer(0, static_cast<int>(count) - 1));
  };
  for (const JsonField& item : field.Get("triangles").List(1, kMaxTriangles)) {
    const std::vector<JsonField> corners = item.List(3, 3);
    mesh.triangles.push_back({index(corners[0]), index(corners[1]), index(corners[2])});
  }
  mesh.normals = ReadPerPosition(field, "normals", count, ReadNormal);
  mesh.colors = ReadPerPosition(field, "colors", count, ReadVertexColor);
  mesh.uvs = ReadPerPosition(field, "uvs", count, ReadUv);
  return mesh;
}

namespace {

// Keeps the products of world, view and projection well inside the range of a float.
constexpr double kMaxInWorld = 1e12;

struct SharedMesh {
  std::shared_ptr<const Mesh> mesh{};
  double radius = 0;                     // Of a ball about the origin that holds it.
  std::shared_ptr<const Model> model{};  // Kept only once an object poses it.
};

SharedMesh Share(Mesh mesh) {
  double radius = 0;
  for (const Vec3& position : mesh.positions)
    radius = std::max(radius, Length(mesh.origin + Widen(position)));
  return {std::make_shared<const Mesh>(std::move(mesh)), radius};
}

Skin ReadSkin(const JsonField& field, const SharedMesh& shared) {
  const auto joints = field.Find("joints");
  if (!joints) Forbid(field, "skin", R"(a skin needs "joints" beside it)");
  if (const auto samples = field.Find("skin")) {
    Forbid(field, "animation", R"(a "skin" replaces the skeleton that this would move)");
    return ReadSkinOfMesh(*joints, *samples, *shared.mesh);
  }
  Skin skin;
  if (joints) {
    if (!shared.model) joints->Fail(R"(a shape needs a "skin" to bind it to these)");
    skin = ReadPoseOfModel(*joints, shared.model);
  }
  const auto animation = field.Find("animation");
  if (animation) skin.animation = ReadAnimationOfModel(*animation, shared.model.get());
  const bool may_play = shared.model && !shared.model->animations.empty() && !animation;
  if (may_play || skin.animation) skin.model = shared.model;
  return skin;
}

// Each number is in range, but nested transforms multiply.
void CheckPlacement(const JsonField& field, const Matrix& world, double radius) {
  for (const Vec4d& row : std::span(world.rows).first<3>()) {
    if (Length(row.xyz()) * std::max(radius, 1.0) + std::abs(row.w) > kMaxInWorld) {
      field.Fail(fmt::format("as placed, it reaches beyond {:g} from the origin", kMaxInWorld));
    }
  }
  if (std::abs(AffineDeterminant(world)) * kMaxInWorld * kMaxInWorld * kMaxInWorld < 1) {
    field.Fail(fmt::format("with its parents' scales, it shrinks below {:g}", 1 / kMaxInWorld));
  }
}

// Reads the tree of objects, loading each mesh once and keeping the totals within their limits.
class ObjectReader {
 public:
  // `settings` is the scene, read but for its lights and objects.
  ObjectReader(const JsonField& root, const std::filesystem::path& folder, const Scene& settings,
               MatrixReader& matrices)
      : totals_(root),
        folder_(folder),
        settings_(settings),
        matrices_(matrices),
        materials_(folder) {}

  // Of the scene or of an object.
  std::vector<SceneLight> ReadLights(const JsonField& owner) {
    std::vector<SceneLight> lights;
    const auto list = owner.Find("lights");
    if (!list) return lights;
    for (const JsonField& item : list->List(0, kMaxLights)) {
      lights.push_back(ReadLight(item, settings_));
    }
    return lights;
  }

  std::vector<SceneObject> ReadList(const JsonField& list, const Matrix& parent) {
    std::vector<SceneObject> objects;
    for (const JsonField& item : list.List(0, kMaxObjects)) objects.push_back(Read(item, parent));
    return objects;
  }

 private:
  SceneObject Read(const JsonField& field, const Matrix& parent) {
    field.AllowKeys({"name",      "shape",    "detail",       "mesh",     "scale",   "rotate",
                     "translate", "color",    "casts_shadow", "children", "spin",    "emissive",
                     "lights",    "joints",   "skin",         "matrix",   "opacity", "batch",
                     "material",  "lighting", "shadow",       "animation"});
    SceneObject object;
    if (const auto value = field.Find("name")) object.name = value->Line();
    ReadTransform(field, object);
    if (const auto value = field.Find("matrix")) object.matrix = matrices_.ReadAffine(*value);
    ReadAnimatedFraction(field, "opacity", object.opacity, object.opacity_track);
    ReadAnimatedColor(field, "color", object.color, object.color_track);
    ReadAnimatedColor(field, "emissive", object.emissive, object.emissive_track);
    if (const auto value = field.Find("casts_shadow")) object.casts_shadow = value->Boolean();

    const SharedMesh shared = MeshOf(field);
    object.mesh = shared.mesh;
    if (object.mesh && !field.Find("shape")) {
      totals_.AddTriangles(field, object.mesh->triangles.size());
    }
    object.skin = ReadSkin(field, shared);
    if (const auto value = field.Find("material")) materials_.Read(*value, object);
    if (object.mesh) ReadObjectLighting(field, settings_, object);
    if (const auto value = field.Find("shadow")) {
      object.shadow = ReadObjectShadow(*value, object, settings_);
    }
    object.lights = ReadLights(field);
    const Matrix world = parent * LocalMatrix(object);
    CheckPlacement(field, world, shared.radius);
    if (const auto value = field.Find("children")) object.children = ReadList(*value, world);
    return object;
  }

  SharedMesh MeshOf(const JsonField& field) {
    if (const auto batch = field.Find("batch")) {
      ForbidAll(field, {"shape", "detail", "mesh"},
                R"(an object with a "batch" takes its triangles from there alone)");
      return Share(ReadBatch(*batch));
    }
    if (const auto shape = field.Find("shape")) {
      Forbid(field, "mesh", R"(an object takes "shape" or "mesh", not both)");
      return ShapeMesh(shape->Named<Shape>(), field);
    }
    Forbid(field, "detail", R"(only an object with a "shape" takes this)");
    if (const auto file = field.Find("mesh")) {
      return FileMesh(*file, /*keep_model=*/field.Find("joints") && !field.Find("skin"));
    }
    if (!field.Find("children") && !field.Find("lights")) {
      field.Fail(R"(an object needs "shape", "mesh", "lights" or "children")");
    }
    ForbidAll(field,
              {"color", "emissive", "casts_shadow", "joints", "skin", "opacity", "material",
               "lighting", "shadow"},
              R"(children do not inherit this; set it beside "shape" or "mesh")");
    return {};
  }

  SharedMesh ShapeMesh(Shape shape, const JsonField& object) {
    const int detail = ReadDetail(object, shape);
    SharedMesh& shared = shapes_[{shape, detail}];
    if (!shared.mesh) shared = Share(MakeShape(shape, detail));
    return shared;
  }

  SharedMesh FileMesh(const JsonField& field, bool keep_model) {
    const std::filesystem::path path = ReadPath(field, folder_);
    std::error_code left_to_the_reader;
    SharedMesh& shared = files_[Resolved(path, left_to_the_reader)];
    try {
      if (!shared.mesh || (keep_model && !shared.model)) {
        Model model = ReadModel(path);
        if (!shared.mesh) shared = Share(Flatten(model));
        if (keep_model || !model.animations.empty()) {
          shared.model = std::make_shared<const Model>(std::move(model));
        }
      }
    } catch (const InputError& error) {
      field.Fail(error.what());
    }
    return shared;
  }

  SceneTotals totals_;
  std::filesystem::path folder_;
  const Scene& settings_;
  MatrixReader& matrices_;
  MaterialReader materials_;
  std::map<std::pair<Shape, int>, SharedMesh> shapes_;
  std::map<std::filesystem::path, SharedMesh> files_;
};

}  // namespace

void ReadLightsAndObjects(const JsonField& root, const std::filesystem::path& folder,
                          MatrixReader& matrices, Scene& scene) {
  ObjectReader reader(root, folder, scene, matrices);
  scene.lights = reader.ReadLights(root);
  if (const auto value = root.Find("objects")) scene.objects = reader.ReadList(*value, Matrix{});
}

}  // namespace gnomon
