// What a scene file says, as plain data; docs/scene.schema.json describes each field.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "reference/base/enum_names.h"
#include "reference/math/matrix.h"
#include "reference/math/vector.h"
#include "reference/mesh/mesh.h"
#include "reference/mesh/model.h"
#include "reference/scene/camera.h"
#include "reference/scene/lighting_settings.h"
#include "reference/scene/material.h"
#include "reference/scene/shadow_settings.h"
#include "reference/scene/target_settings.h"
#include "reference/scene/track.h"

namespace gnomon {

inline constexpr double kMaxSeconds = 1e9;

enum class LightType : std::uint8_t { kPoint, kDirectional };
constexpr auto NamesOf(LightType /*tag*/) { return Names("point", "directional"); }

// Here and below, a track with keyframes takes the place of the field that it is named for.
struct LightTracks {
  Track<Vec3d> position{};
  Track<Vec3d> direction{};
  Track<Vec3d> color{};
  Track<Vec3d> shadow_color{};
  Track<double> shadow_density{};
  Track<Vec3d> ambient{};
};

// Colours here are red, green and blue in x, y and z, each from 0 to 1.
struct SceneLight {
  LightType type = LightType::kPoint;
  Vec3d position{};           // Of a point light.
  Vec3d direction{0, -1, 0};  // The way a directional light travels; not of unit length.
  Vec3d color{0.8, 0.8, 0.8};
  // For ShadowLook::kModulated: what is blended over this light's shadow, and its opacity.
  Vec3d shadow_color{};
  double shadow_density = 0.5;
  Vec3d ambient{};  // Added to the scene's, in shadow too.
  LightReach reach{};
  LightTracks tracks{};
};

// Where the light is: w is 1 for a point light, and 0 for a directional one.
constexpr Vec4d HomogeneousPosition(const SceneLight& light) {
  return light.type == LightType::kPoint ? AsPoint(light.position) : AsDirection(-light.direction);
}

struct Motion {
  Track<Vec3d> scale{};
  Track<Vec3d> rotate{};
  Track<Vec3d> translate{};
  Vec3d spin{};  // Degrees per second, added to the rotation from time 0.
};

// Moves a node of a model from where it rests, in the node's own space.
struct JointPose {
  std::uint32_t node = 0;
  Vec3d scale{1, 1, 1};
  Vec3d rotate{};
  Vec3d translate{};
  Motion motion{};
};

struct Skin {
  std::shared_ptr<const Model> model{};  // Null unless it has joints to pose or animations to play.
  std::vector<JointPose> joints{};
  std::optional<std::size_t> animation{};  // Of the model. The joints move on from its pose.
};

struct SceneObject {
  std::string name{};
  std::shared_ptr<const Mesh> mesh{};  // Null if the object only groups its children.
  Vec3d scale{1, 1, 1};
  Vec3d rotate{};  // Degrees about x, then y, then z.
  Vec3d translate{};
  Vec3d color{0.8, 0.8, 0.8};
  bool casts_shadow = true;
  Vec3d emissive{};  // Added whatever the light. It lights nothing else.
  double opacity = 1;
  std::optional<Matrix> matrix{};  // Affine; applied after scale, rotation and translation.
  Material material{};
  ObjectLighting lighting{};
  ObjectShadow shadow{};
  Motion motion{};
  Track<double> opacity_track{};
  Track<Vec3d> color_track{};
  Track<Vec3d> emissive_track{};
  Skin skin{};  // With one, `mesh` is its model at rest, flattened.
  // If `mesh` is a pose of another mesh, that one, whose edges then serve every pose. SceneAt sets
  // it for a skin.
  std::shared_ptr<const Mesh> rest_mesh{};
  std::vector<SceneLight> lights{};     // In the object's space.
  std::vector<SceneObject> children{};  // They inherit the transform, and nothing else.
};

inline bool IsDrawn(const SceneObject& object) { return object.lighting.drawn; }

inline bool IsOpaque(const SceneObject& object) {
  return object.opacity == 1 && !object.material.alpha;
}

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
  SceneLighting lighting{};
  bool selection = false;               // Whether the frame ends with an image of object numbers.
  double time = 0;                      // The moment that is rendered, in seconds.
  std::vector<double> earlier_times{};  // Moments drawn before it, in the same Frame.
  Track<Vec3d> background_track{};
  Track<Vec3d> ambient_track{};
  SceneTarget target{};
};

// The scene's ambient colour and that of each of Scene::lights.
Vec3d TotalAmbient(const Scene& scene);

// Scale, then rotation, then translation.
Matrix TransformMatrix(const Vec3d& scale, const Vec3d& rotate, const Vec3d& translate);

// From the object's space to its parent's.
Matrix LocalMatrix(const SceneObject& object);

struct PlacedObject {
  const SceneObject* object = nullptr;  // In the scene, which must outlive this.
  Matrix world{};
};

// The objects that have a mesh, in the file's order, each before its children. It takes no
// account of time: give it the result of SceneAt.
std::vector<PlacedObject> PlaceObjects(const Scene& scene);

}  // namespace gnomon
