#include "reference/scene/part_readers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <string_view>

#include "reference/frame/state.h"
#include "reference/scene/value_reader.h"

namespace gnomon {
namespace {

constexpr std::string_view kNeedsVolumes =
    R"(this needs "technique": "volumes" in the scene's "shadow")";

std::optional<double> ReadDistance(const JsonField& owner, Extrusion extrusion) {
  const auto value = owner.Find("distance");
  if (!value) return std::nullopt;
  if (extrusion == Extrusion::kShader) {
    value->Fail(R"(the shader extrudes only to infinity; this needs "extrusion": "cpu")");
  }
  return value->Number(kMinLength, kMaxNumber);
}

void ReadReceives(const JsonField& field, const SceneObject& object, const Scene& scene,
                  ObjectShadow& shadow) {
  const auto value = field.Find("receives");
  if (!value) return;
  if (scene.shadow.technique != ShadowTechnique::kPlanar) {
    value->Fail(R"(this needs "technique": "planar" in the scene's "shadow")");
  }
  shadow.receives = value->Boolean();
  if (shadow.receives && !IsDrawn(object))
    value->Fail("an object that is not drawn shows no shadow");
}

void ReadVolumeLook(const JsonField& field, ObjectShadow& shadow) {
  if (const auto value = field.Find("volume")) shadow.volume = value->Named<VolumeLook>();
  if (shadow.volume != VolumeLook::kTranslucent) {
    ForbidAll(field, {"volume_color", "volume_opacity"},
              R"(this needs "volume": "translucent" beside it)");
  }
  if (const auto value = field.Find("volume_color")) shadow.volume_color = ReadColor(*value);
  if (const auto value = field.Find("volume_opacity")) shadow.volume_opacity = value->Number(0, 1);
}

void ReadUseOfCounts(const JsonField& field, SceneShadow& shadow) {
  if (const auto value = field.Find("copy_depth")) shadow.copy_depth = value->Boolean();
  if (const auto value = field.Find("softness"))
    shadow.softness = value->Integer(0, Fetch::kMaxRadius);
  const auto deferred = field.Find("deferred");
  if (!deferred) return;
  shadow.deferred = deferred->Boolean();
  if (!shadow.deferred && shadow.softness > 0)
    deferred->Fail(R"("softness" needs a deferred light)");
}

}  // namespace

SceneShadow ReadSceneShadow(const JsonField& field) {
  field.AllowKeys({"technique", "method", "two_sided", "look", "extrusion", "distance",
                   "copy_depth", "deferred", "softness"});
  SceneShadow shadow;
  if (const auto value = field.Find("technique"))
    shadow.technique = value->Named<ShadowTechnique>();
  if (!UsesVolumes(shadow)) {
    ForbidAll(field, {"method", "two_sided", "extrusion", "distance"}, kNeedsVolumes);
  }
  if (!CastsShadows(shadow)) {
    ForbidAll(field, {"look", "copy_depth", "deferred", "softness"},
              R"("technique": "none" draws no shadow)");
  }
  if (const auto value = field.Find("method")) shadow.method = value->Named<SceneShadowMethod>();
  if (const auto value = field.Find("two_sided")) shadow.two_sided = value->Boolean();
  if (const auto value = field.Find("look")) shadow.look = value->Named<ShadowLook>();
  if (const auto value = field.Find("extrusion")) shadow.extrusion = value->Named<Extrusion>();
  shadow.distance = ReadDistance(field, shadow.extrusion);
  ReadUseOfCounts(field, shadow);
  return shadow;
}

ObjectShadow ReadObjectShadow(const JsonField& field, const SceneObject& object,
                              const Scene& scene) {
  field.AllowKeys({"receives", "distance", "volume", "volume_color", "volume_opacity"});
  for (const std::string_view key : {"distance", "volume", "volume_color", "volume_opacity"}) {
    if (!UsesVolumes(scene.shadow)) Forbid(field, key, kNeedsVolumes);
    if (!object.casts_shadow) Forbid(field, key, "an object that casts no shadow has no volume");
  }
  ObjectShadow shadow{.distance = ReadDistance(field, scene.shadow.extrusion)};
  ReadReceives(field, object, scene, shadow);
  ReadVolumeLook(field, shadow);
  return shadow;
}

namespace {

constexpr double kMaxIntensity = 1000;

std::string ReadSector(const JsonField& owner, const Scene& scene) {
  const auto value = owner.Find("sector");
  if (!value) return {};
  if (scene.lighting.mode == LightingMode::kVertex) {
    value->Fail(
        R"(sectors need "mode": "lightmaps" or "light-polygons" in the scene's "lighting")");
  }
  return value->Line();
}

bool IsTrue(const JsonField& owner, std::string_view key) {
  const auto value = owner.Find(key);
  return value && value->Boolean();
}

// `field` is the object's "lighting".
ObjectLighting ReadKind(const JsonField& field, const Scene& scene) {
  field.AllowKeys({"sprite", "level", "invisible", "paint", "sector"});
  ObjectLighting lighting{.sprite = IsTrue(field, "sprite"), .sector = ReadSector(field, scene)};
  const bool invisible = IsTrue(field, "invisible");
  const bool paints = field.Find("paint").has_value();
  const bool constant = field.Find("level").has_value();
  if (std::ranges::count(std::array{lighting.sprite, constant, invisible, paints}, true) > 1) {
    field.Fail(R"(an object takes only one of "sprite", "level", "invisible" and "paint")");
  }
  if (constant)
    ReadAnimatedFraction(field, "level", lighting.level.emplace(), lighting.level_track);
  ReadAnimatedFraction(field, "paint", lighting.paint, lighting.paint_track);
  lighting.drawn = !invisible && !paints;
  if (constant || !lighting.drawn) Forbid(field, "sector", "no light changes this object");
  if (invisible && !CastsShadows(scene.shadow)) {
    field.Get("invisible")
        .Fail(R"(it could only cast a shadow, and this scene has none; use "paint")");
  }
  return lighting;
}

LightReach ReadLightReach(const JsonField& field, LightType type, const Scene& scene) {
  const LightingMode mode = scene.lighting.mode;
  if (type == LightType::kDirectional) {
    if (mode == LightingMode::kLightPolygons) {
      field.Get("type").Fail("light polygons are cut from spheres, so this must be \"point\"");
    }
    ForbidAll(field, {"radius", "falloff", "sector"}, "a directional light reaches everywhere");
  }
  LightReach reach{.sector = ReadSector(field, scene)};
  if (field.Find("radius")) {
    ReadAnimatedNumber(field, "radius", 0, kMaxNumber, reach.radius.emplace(), reach.radius_track);
  } else {
    Forbid(field, "falloff", R"(this needs "radius" beside it)");
    if (type == LightType::kPoint && mode != LightingMode::kVertex) {
      field.Fail(fmt::format(R"(with "mode": "{}" a point light needs a "radius")", NameOf(mode)));
    }
  }
  ReadAnimatedNumber(field, "intensity", 0, kMaxIntensity, reach.intensity, reach.intensity_track);
  ReadAnimatedFraction(field, "falloff", reach.falloff, reach.falloff_track);
  return reach;
}

}  // namespace

void ReadSceneLighting(const JsonField& root, Scene& scene) {
  const JsonField field = root.Get("lighting");
  field.AllowKeys({"mode", "scissor", "depth_bounds", "texel_size", "cache_bytes"});
  SceneLighting& lighting = scene.lighting;
  if (const auto value = field.Find("mode")) lighting.mode = value->Named<LightingMode>();
  if (lighting.mode != LightingMode::kVertex) {
    ForbidAll(field, {"scissor", "depth_bounds"}, R"(this needs "mode": "vertex")");
    if (CastsShadows(scene.shadow) && root.Find("shadow")) {
      field.Get("mode").Fail(R"(it casts no shadows, so the scene's "shadow" would do nothing)");
    }
    TurnOff(scene.shadow);
  }
  if (lighting.mode != LightingMode::kLightmaps) {
    ForbidAll(field, {"texel_size", "cache_bytes"}, R"(this needs "mode": "lightmaps")");
  }
  lighting.scissor = IsTrue(field, "scissor");
  lighting.depth_bounds = IsTrue(field, "depth_bounds");
  if (const auto value = field.Find("texel_size")) {
    lighting.texel_size = value->Number(kMinLength, kMaxNumber);
  }
  if (const auto value = field.Find("cache_bytes")) {
    lighting.cache_bytes = value->Integer(1, std::numeric_limits<int>::max());
  }
}

SceneLight ReadLight(const JsonField& field, const Scene& scene) {
  field.AllowKeys({"type", "position", "direction", "color", "shadow_color", "shadow_density",
                   "ambient", "radius", "intensity", "falloff", "sector"});
  SceneLight light{.type = field.Get("type").Named<LightType>()};
  if (light.type == LightType::kPoint) {
    Forbid(field, "direction", R"(a point light takes "position" instead)");
    field.Get("position");  // Throws if it is missing.
    ReadAnimatedVector(field, "position", light.position, light.tracks.position);
  } else {
    Forbid(field, "position", R"(a directional light takes "direction" instead)");
    field.Get("direction");
    ReadAnimatedDirection(field, "direction", light.direction, light.tracks.direction);
  }
  ReadAnimatedColor(field, "color", light.color, light.tracks.color);
  ReadAnimatedColor(field, "ambient", light.ambient, light.tracks.ambient);
  light.reach = ReadLightReach(field, light.type, scene);
  if (scene.shadow.look != ShadowLook::kModulated) {
    ForbidAll(field, {"shadow_color", "shadow_density"},
              R"(this needs "look": "modulated" in the scene's "shadow")");
  }
  ReadAnimatedColor(field, "shadow_color", light.shadow_color, light.tracks.shadow_color);
  ReadAnimatedFraction(field, "shadow_density", light.shadow_density, light.tracks.shadow_density);
  return light;
}

void ReadObjectLighting(const JsonField& field, const Scene& scene, SceneObject& object) {
  const LightingMode mode = scene.lighting.mode;
  if (mode != LightingMode::kVertex) {
    Forbid(field, "casts_shadow", fmt::format(R"("mode": "{}" casts no shadows)", NameOf(mode)));
  }
  if (const auto value = field.Find("lighting")) {
    object.lighting = ReadKind(*value, scene);
    if (value->Find("paint")) {
      Forbid(field, "casts_shadow", "an object that paints a shadow casts none");
      object.casts_shadow = false;
    } else if (!IsDrawn(object) && !object.casts_shadow) {
      field.Get("casts_shadow").Fail("an invisible object that casts no shadow does nothing");
    }
  }
  if (HasOneLevel(object.lighting)) {
    constexpr std::string_view kCause = "an object with one level takes no light and no shadow";
    if (const auto value = field.Find("material"))
      ForbidAll(*value, {"shading", "specular"}, kCause);
    if (const auto value = field.Find("shadow")) Forbid(*value, "receives", kCause);
  }
  if (!IsDrawn(object)) {
    ForbidAll(field, {"color", "emissive", "opacity", "material"}, "this object is not drawn");
  } else if (mode != LightingMode::kVertex && !HasOneLevel(object.lighting)) {
    const std::string cause = fmt::format(
        R"(with "mode": "{}" this needs "sprite" or "level" in the object's "lighting")",
        NameOf(mode));
    ForbidAll(field, {"opacity", mode == LightingMode::kLightmaps ? "emissive" : "material"},
              cause);
    if (const auto material = field.Find("material")) {
      ForbidAll(*material, {"shading", "specular", "second_texture"}, cause);
    }
  }
}

}  // namespace gnomon
