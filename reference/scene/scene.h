// What a scene file says, as plain data; docs/scenes.md describes each field.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "reference/base/enum_names.h"
#include "reference/math/matrix.h"
#include "reference/math/vector.h"
#include "reference/mesh/mesh.h"
#include "reference/scene/camera.h"

namespace gnomon {

enum class LightType : std::uint8_t { kPoint, kDirectional };
constexpr auto NamesOf(LightType /*tag*/) { return Names("point", "directional"); }

// Colours here are red, green and blue in x, y and z, each from 0 to 1.
struct SceneLight {
  LightType type = LightType::kPoint;
  Vec3d position{};           // Of a point light.
  Vec3d direction{0, -1, 0};  // The way a directional light travels; not of unit length.
  Vec3d color{0.8, 0.8, 0.8};
};

// Where the light is: w is 1 for a point light, and 0 for a directional one.
constexpr Vec4d HomogeneousPosition(const SceneLight& light) {
  return light.type == LightType::kPoint ? AsPoint(light.position) : AsDirection(-light.direction);
}

struct SceneObject {
  std::string name{};
  std::shared_ptr<const Mesh> mesh{};  // Null if the object only groups its children.
  Vec3d scale{1, 1, 1};
  Vec3d rotate{};  // Degrees about x, then y, then z.
  Vec3d translate{};
  Vec3d color{0.8, 0.8, 0.8};
  bool casts_shadow = true;
  std::vector<SceneObject> children{};  // They inherit the transform, and nothing else.
};

enum class SceneShadowMethod : std::uint8_t { kAuto, kZPass, kZFail };
constexpr auto NamesOf(SceneShadowMethod /*tag*/) { return Names("auto", "z-pass", "z-fail"); }

struct SceneShadow {
  SceneShadowMethod method = SceneShadowMethod::kAuto;
  bool two_sided = true;  // Two-sided stencil, or else two culled passes.
};

struct Scene {
  std::string description{};
  int width = 512;
  int height = 512;
  Vec3d background{0.1, 0.12, 0.16};
  Vec3d ambient{0.2, 0.2, 0.2};
  Camera camera{};
  std::vector<SceneLight> lights{};
  std::vector<SceneObject> objects{};
  SceneShadow shadow{};
};

// From the object's space to its parent's: scale, then rotation, then translation.
Matrix LocalMatrix(const SceneObject& object);

struct PlacedObject {
  const SceneObject* object = nullptr;  // In the scene, which must outlive this.
  Matrix world{};
};

// The objects that have a mesh, in the file's order, each before its children.
std::vector<PlacedObject> PlaceObjects(const Scene& scene);

}  // namespace gnomon
