// The "lighting" of a scene and of an object, and a light's reach; see docs/scene.schema.json.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "reference/base/enum_names.h"
#include "reference/math/falloff.h"
#include "reference/scene/track.h"

namespace gnomon {

// Here and below, a track with keyframes takes the place of the field that it is named for.
struct LightReach {
  std::optional<double> radius{};  // Of a point light, in the world's units.
  double intensity = 1;
  double falloff = 1;  // The outer share of the radius, over which the light fades.
  std::string sector{};
  Track<double> radius_track{};
  Track<double> intensity_track{};
  Track<double> falloff_track{};
};

struct ObjectLighting {
  bool drawn = true;              // If not, it can still cast a shadow, or paint one.
  bool sprite = false;            // All of it takes the light that reaches its origin.
  std::optional<double> level{};  // It takes this much light and no other.
  double paint = 0;               // The share of the light that it takes from what lies under it.
  std::string sector{};
  Track<double> level_track{};
  Track<double> paint_track{};
};

constexpr bool HasOneLevel(const ObjectLighting& lighting) {
  return lighting.sprite || lighting.level;
}

enum class LightingMode : std::uint8_t { kVertex, kLightmaps, kLightPolygons };
constexpr auto NamesOf(LightingMode /*tag*/) {
  return Names("vertex", "lightmaps", "light-polygons");
}

struct SceneLighting {
  LightingMode mode = LightingMode::kVertex;  // The others need the scene's shadows turned off.
  // For kVertex: what confines the passes of a light with a radius.
  bool scissor = false;
  bool depth_bounds = false;
  // For kLightmaps.
  double texel_size = 0.125;
  std::size_t cache_bytes = 16 << 20;
};

// The factor on a light's colour at this distance. It may exceed 1.
inline double Attenuation(const LightReach& reach, double distance) {
  return reach.intensity * (reach.radius ? Attenuation(distance, *reach.radius, reach.falloff) : 1);
}

// SceneAt calls these, to replace keyframes by their values.
inline void Settle(LightReach& reach, double time) {
  if (reach.radius) reach.radius = std::exchange(reach.radius_track, {}).At(time, *reach.radius);
  reach.intensity = std::exchange(reach.intensity_track, {}).At(time, reach.intensity);
  reach.falloff = std::exchange(reach.falloff_track, {}).At(time, reach.falloff);
}

inline void Settle(ObjectLighting& lighting, double time) {
  std::optional<double>& level = lighting.level;
  if (level) level = std::exchange(lighting.level_track, {}).At(time, *level);
  lighting.paint = std::exchange(lighting.paint_track, {}).At(time, lighting.paint);
}

}  // namespace gnomon
