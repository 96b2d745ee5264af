#include "reference/scene/shadow_reader.h"

#include <string_view>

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

}  // namespace

SceneShadow ReadSceneShadow(const JsonField& field) {
  field.AllowKeys({"technique", "method", "two_sided", "look", "extrusion", "distance"});
  SceneShadow shadow;
  if (const auto value = field.Find("technique"))
    shadow.technique = value->Named<ShadowTechnique>();
  if (!UsesVolumes(shadow)) {
    ForbidAll(field, {"method", "two_sided", "extrusion", "distance"}, kNeedsVolumes);
  }
  if (!CastsShadows(shadow)) Forbid(field, "look", R"("technique": "none" draws no shadow)");
  if (const auto value = field.Find("method")) shadow.method = value->Named<SceneShadowMethod>();
  if (const auto value = field.Find("two_sided")) shadow.two_sided = value->Boolean();
  if (const auto value = field.Find("look")) shadow.look = value->Named<ShadowLook>();
  if (const auto value = field.Find("extrusion")) shadow.extrusion = value->Named<Extrusion>();
  shadow.distance = ReadDistance(field, shadow.extrusion);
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

}  // namespace gnomon
