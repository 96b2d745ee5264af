#include "reference/scene/animation.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

template <class Value>
void Settle(Value& value, Track<Value>& track, double time) {
  value = std::exchange(track, {}).At(time, value);
}

// For an object or a joint.
template <class Part>
void SettleTransform(Part& part, double time) {
  Settle(part.scale, part.motion.scale, time);
  Settle(part.rotate, part.motion.rotate, time);
  Settle(part.translate, part.motion.translate, time);
  part.rotate = part.rotate + time * std::exchange(part.motion.spin, {});
}

void SettleLight(SceneLight& light, double time) {
  Settle(light.position, light.tracks.position, time);
  Settle(light.direction, light.tracks.direction, time);
  Settle(light.color, light.tracks.color, time);
  Settle(light.shadow_color, light.tracks.shadow_color, time);
  Settle(light.shadow_density, light.tracks.shadow_density, time);
  Settle(light.ambient, light.tracks.ambient, time);
  Settle(light.reach, time);
}

Mesh Posed(Skin skin, double time) {
  Model model = *skin.model;
  if (skin.animation) Play(*skin.animation, time, model);
  for (JointPose& joint : skin.joints) {
    SettleTransform(joint, time);
    Matrix& transform = model.nodes.at(joint.node).transform;
    transform = transform * TransformMatrix(joint.scale, joint.rotate, joint.translate);
  }
  Mesh mesh = Flatten(model);
  if (!std::ranges::all_of(mesh.positions, IsFinite)) {
    throw InputError("objects: a skin's joints move it beyond the range of floats");
  }
  return mesh;
}

void MoveLightsToWorld(SceneObject& object, const Matrix& world, double time,
                       std::vector<SceneLight>& lights) {
  for (SceneLight& light : std::exchange(object.lights, {})) {
    SettleLight(light, time);
    light.position = TransformPoint(world, light.position);
    light.direction = Normalize(TransformDirection(world, light.direction));
    const Vec3d place = HomogeneousPosition(light).xyz();
    if (!IsFinite(Narrow(place)) || (light.type == LightType::kDirectional && place == Vec3d{})) {
      throw InputError(
          fmt::format("lights[{}]: its objects move it beyond the range of floats", lights.size()));
    }
    lights.push_back(std::move(light));
  }
}

void SettleObjects(std::vector<SceneObject>& objects, const Matrix& parent, double time,
                   std::vector<SceneLight>& lights) {
  for (SceneObject& object : objects) {
    SettleTransform(object, time);
    Settle(object.color, object.color_track, time);
    Settle(object.emissive, object.emissive_track, time);
    Settle(object.opacity, object.opacity_track, time);
    Settle(object.lighting, time);
    if (Skin skin = std::exchange(object.skin, {}); skin.animation || !skin.joints.empty()) {
      // An animation may part vertices that coincide at rest, so each pose has its own edges.
      if (!skin.animation) object.rest_mesh = std::move(object.mesh);
      object.mesh = std::make_shared<const Mesh>(Posed(std::move(skin), time));
    }
    const Matrix world = parent * LocalMatrix(object);
    MoveLightsToWorld(object, world, time, lights);
    SettleObjects(object.children, world, time, lights);
  }
}

}  // namespace

Scene SceneAt(Scene scene, double time) {
  scene.time = time;
  Settle(scene.background, scene.background_track, time);
  Settle(scene.ambient, scene.ambient_track, time);
  for (SceneLight& light : scene.lights) SettleLight(light, time);
  SettleObjects(scene.objects, Matrix{}, time, scene.lights);
  return scene;
}

void PlayModels(std::vector<SceneObject>& objects) {
  for (SceneObject& object : objects) {
    Skin& skin = object.skin;
    if (skin.model && skin.joints.empty() && !skin.animation) skin.animation = 0;
    PlayModels(object.children);
  }
}

}  // namespace gnomon
