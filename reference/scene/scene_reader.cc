#include "reference/scene/scene_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <span>
#include <system_error>
#include <utility>

#include "reference/base/files.h"
#include "reference/base/input_error.h"
#include "reference/frame/frame.h"
#include "reference/mesh/model_reader.h"
#include "reference/mesh/shapes.h"
#include "reference/scene/json_field.h"

namespace gnomon {
namespace {

constexpr int kVersion = 1;

constexpr std::uintmax_t kMaxFileMebibytes = 16;
constexpr std::size_t kMaxLights = 256;
constexpr std::size_t kMaxObjects = 65'536;
constexpr int kMaxNesting = 64;

// These keep the products of world, view and projection well inside the range of a float.
constexpr double kMaxNumber = 1e9;
constexpr double kMinLength = 1e-9;
constexpr double kMaxInWorld = 1e12;

Vec3d ReadTriple(const JsonField& field, double min, double max) {
  const std::vector<JsonField> items = field.List(3, 3);
  return {items[0].Number(min, max), items[1].Number(min, max), items[2].Number(min, max)};
}

Vec3d ReadVector(const JsonField& field) { return ReadTriple(field, -kMaxNumber, kMaxNumber); }
Vec3d ReadColor(const JsonField& field) { return ReadTriple(field, 0, 1); }

Vec3d ReadDirection(const JsonField& field) {
  const Vec3d direction = ReadVector(field);
  if (Length(direction) < kMinLength) field.Fail("a direction cannot have zero length");
  return direction;
}

double ReadFactor(const JsonField& field) {
  const double factor = field.Number(-kMaxNumber, kMaxNumber);
  if (std::abs(factor) < kMinLength) {
    field.Fail(fmt::format("a scale cannot be zero, or nearer to it than {:g}", kMinLength));
  }
  return factor;
}

Vec3d ReadScale(const JsonField& field) {
  const std::vector<JsonField> items = field.IsList() ? field.List(3, 3) : std::vector(3, field);
  return {ReadFactor(items[0]), ReadFactor(items[1]), ReadFactor(items[2])};
}

// Refuses a known key where it would do nothing.
void Forbid(const JsonField& field, std::string_view key, std::string_view cause) {
  if (const auto value = field.Find(key)) value->Fail(cause);
}

Camera ReadCamera(const JsonField& field) {
  field.AllowKeys({"position", "look_at", "up", "fov_y", "near", "far"});
  Camera camera;
  if (const auto value = field.Find("position")) camera.position = ReadVector(*value);
  if (const auto value = field.Find("look_at")) camera.look_at = ReadVector(*value);
  if (const auto value = field.Find("up")) camera.up = ReadDirection(*value);
  if (const auto value = field.Find("fov_y")) camera.fov_y = value->Number(0.01, 179);
  if (const auto value = field.Find("near")) {
    camera.near_distance = value->Number(kMinLength, kMaxNumber);
  }
  if (const auto value = field.Find("far")) {
    camera.far_distance = value->Number(kMinLength, kMaxNumber);
    if (*camera.far_distance <= camera.near_distance) {
      value->Fail(fmt::format("must be greater than \"near\", which is {}", camera.near_distance));
    }
  }
  const Vec3d sight = camera.look_at - camera.position;
  if (Length(sight) < kMinLength) field.Fail(R"("position" and "look_at" are the same point)");
  if (Length(Cross(Normalize(sight), Normalize(camera.up))) < kMinLength) {
    field.Fail(R"(it looks along "up"; give an "up" that lies across the line of sight)");
  }
  return camera;
}

SceneLight ReadLight(const JsonField& field) {
  field.AllowKeys({"type", "position", "direction", "color"});
  SceneLight light{.type = field.Get("type").Named<LightType>()};
  if (light.type == LightType::kPoint) {
    Forbid(field, "direction", R"(a point light takes "position" instead)");
    light.position = ReadVector(field.Get("position"));
  } else {
    Forbid(field, "position", R"(a directional light takes "direction" instead)");
    light.direction = ReadDirection(field.Get("direction"));
  }
  if (const auto value = field.Find("color")) light.color = ReadColor(*value);
  return light;
}

SceneShadow ReadShadow(const JsonField& field) {
  field.AllowKeys({"method", "two_sided"});
  SceneShadow shadow;
  if (const auto value = field.Find("method")) shadow.method = value->Named<SceneShadowMethod>();
  if (const auto value = field.Find("two_sided")) shadow.two_sided = value->Boolean();
  return shadow;
}

struct SharedMesh {
  std::shared_ptr<const Mesh> mesh{};
  double radius = 0;  // Of a ball about the origin that holds it.
};

SharedMesh Share(Mesh mesh) {
  double radius = 0;
  for (const Vec3& position : mesh.positions) radius = std::max(radius, Length(Widen(position)));
  return {std::make_shared<const Mesh>(std::move(mesh)), radius};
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
  explicit ObjectReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  std::vector<SceneObject> ReadList(const JsonField& list, const Matrix& parent) {
    std::vector<SceneObject> objects;
    for (const JsonField& item : list.List(0, kMaxObjects)) objects.push_back(Read(item, parent));
    return objects;
  }

 private:
  SceneObject Read(const JsonField& field, const Matrix& parent) {
    field.AllowKeys({"name", "shape", "detail", "mesh", "scale", "rotate", "translate", "color",
                     "casts_shadow", "children"});
    if (++objects_ > kMaxObjects) {
      field.Fail(fmt::format("a scene may have at most {} objects", kMaxObjects));
    }
    SceneObject object;
    if (const auto value = field.Find("name")) object.name = value->Line();
    if (const auto value = field.Find("scale")) object.scale = ReadScale(*value);
    if (const auto value = field.Find("rotate")) object.rotate = ReadVector(*value);
    if (const auto value = field.Find("translate")) object.translate = ReadVector(*value);
    if (const auto value = field.Find("color")) object.color = ReadColor(*value);
    if (const auto value = field.Find("casts_shadow")) object.casts_shadow = value->Boolean();

    const SharedMesh shared = MeshOf(field);
    object.mesh = shared.mesh;
    if (object.mesh) triangles_ += object.mesh->triangles.size();
    if (triangles_ > kMaxTriangles) {
      field.Fail(fmt::format("a scene may have at most {} triangles", kMaxTriangles));
    }
    const Matrix world = parent * LocalMatrix(object);
    CheckPlacement(field, world, shared.radius);
    if (const auto value = field.Find("children")) object.children = ReadList(*value, world);
    return object;
  }

  SharedMesh MeshOf(const JsonField& field) {
    if (const auto shape = field.Find("shape")) {
      Forbid(field, "mesh", R"(an object takes "shape" or "mesh", not both)");
      return ShapeMesh(shape->Named<Shape>(), field.Find("detail"));
    }
    Forbid(field, "detail", R"(only an object with a "shape" takes this)");
    if (const auto file = field.Find("mesh")) return FileMesh(*file);
    if (!field.Find("children")) field.Fail(R"(an object needs "shape", "mesh" or "children")");
    for (const std::string_view key : {"color", "casts_shadow"}) {
      Forbid(field, key, R"(children do not inherit this; set it beside "shape" or "mesh")");
    }
    return {};
  }

  SharedMesh ShapeMesh(Shape shape, const std::optional<JsonField>& detail_field) {
    const int detail = detail_field ? detail_field->Integer(1, kMaxDetail) : DefaultDetail(shape);
    SharedMesh& shared = shapes_[{shape, detail}];
    if (!shared.mesh) shared = Share(MakeShape(shape, detail));
    return shared;
  }

  SharedMesh FileMesh(const JsonField& field) {
    const std::string name = field.Line();
    if (name.empty()) field.Fail("the path is empty");
    const std::filesystem::path path = folder_ / name;
    std::error_code left_to_the_reader;
    SharedMesh& shared = files_[std::filesystem::canonical(path, left_to_the_reader)];
    try {
      if (!shared.mesh) shared = Share(Flatten(ReadModel(path)));
    } catch (const InputError& error) {
      field.Fail(error.what());
    }
    return shared;
  }

  std::filesystem::path folder_;
  std::map<std::pair<Shape, int>, SharedMesh> shapes_;
  std::map<std::filesystem::path, SharedMesh> files_;
  std::size_t objects_ = 0;
  std::size_t triangles_ = 0;
};

Scene ReadRoot(const JsonField& root, const std::filesystem::path& folder) {
  // First, since a newer file is likely to have keys that are unknown here.
  if (const auto value = root.Find("version")) {
    const int version = value->Integer(1, std::numeric_limits<int>::max());
    if (version > kVersion) {
      value->Fail(fmt::format("{} needs a newer gnomon; this one reads {}", version, kVersion));
    }
  }
  root.AllowKeys({"version", "description", "size", "background", "ambient", "camera", "lights",
                  "objects", "shadow"});
  Scene scene;
  if (const auto value = root.Find("description")) scene.description = value->Line();
  if (const auto value = root.Find("size")) {
    const std::vector<JsonField> size = value->List(2, 2);
    scene.width = size[0].Integer(1, kMaxImageSize);
    scene.height = size[1].Integer(1, kMaxImageSize);
  }
  if (const auto value = root.Find("background")) scene.background = ReadColor(*value);
  if (const auto value = root.Find("ambient")) scene.ambient = ReadColor(*value);
  if (const auto value = root.Find("camera")) scene.camera = ReadCamera(*value);
  if (const auto value = root.Find("shadow")) scene.shadow = ReadShadow(*value);
  if (const auto value = root.Find("lights")) {
    for (const JsonField& item : value->List(0, kMaxLights))
      scene.lights.push_back(ReadLight(item));
  }
  if (const auto value = root.Find("objects")) {
    scene.objects = ObjectReader(folder).ReadList(*value, Matrix{});
  }
  return scene;
}

}  // namespace

Scene ReadScene(const std::filesystem::path& path) {
  std::error_code unknown_size;
  const std::uintmax_t size = std::filesystem::file_size(path, unknown_size);
  if (!unknown_size && size > kMaxFileMebibytes << 20) {
    throw InputError(
        fmt::format("{}: a scene file may be at most {} MiB", path.string(), kMaxFileMebibytes));
  }
  const std::string text = ReadFile(path);
  try {
    if (text.empty()) throw InputError("the file is empty");
    // Each level of objects is a list and an object; the root and the last object's lists add two.
    return ReadRoot(JsonField::Parse(text, 2 * kMaxNesting + 2), path.parent_path());
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace gnomon
