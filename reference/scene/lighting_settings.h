// The "lighting" of a scene and of an object, and a light's reach; see docs/lights.md.
#pragma once

namespace gnomon {

struct LightReach {};
struct ObjectLighting {
  bool drawn = true;
};
struct SceneLighting {};

// The factor on a point light's colour at this distance.
inline double Attenuation(const LightReach&, double) { return 1; }

// SceneAt calls these, to replace keyframes by their values.
inline void Settle(LightReach&, double) {}
inline void Settle(ObjectLighting&, double) {}

}  // namespace gnomon
