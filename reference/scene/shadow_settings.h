// The "shadow" of a scene and of an object; docs/scene.schema.json describes each field.
#pragma once

#include <cstdint>
#include <optional>

#include "reference/base/enum_names.h"
#include "reference/math/vector.h"

namespace gnomon {

enum class ShadowTechnique : std::uint8_t { kVolumes, kPlanar, kNone };
constexpr auto NamesOf(ShadowTechnique /*tag*/) { return Names("volumes", "planar", "none"); }

enum class Extrusion : std::uint8_t { kCpu, kShader };
constexpr auto NamesOf(Extrusion /*tag*/) { return Names("cpu", "shader"); }

enum class SceneShadowMethod : std::uint8_t { kAuto, kZPass, kZFail };
constexpr auto NamesOf(SceneShadowMethod /*tag*/) { return Names("auto", "z-pass", "z-fail"); }

enum class ShadowLook : std::uint8_t {
  kAdditive,   // Each light is added where it reaches.
  kModulated,  // All is lit, and then each light's shadow colour is blended over its shadow.
};
constexpr auto NamesOf(ShadowLook /*tag*/) { return Names("additive", "modulated"); }

struct SceneShadow {
  SceneShadowMethod method = SceneShadowMethod::kAuto;
  bool two_sided = true;  // Two-sided stencil, or else two culled passes.
  ShadowLook look = ShadowLook::kAdditive;
  ShadowTechnique technique = ShadowTechnique::kVolumes;
  Extrusion extrusion = Extrusion::kCpu;
  std::optional<double> distance{};  // At which volumes end; none is infinity.
  bool copy_depth = false;           // The counts are made in a copy of the depth buffer.
  bool deferred = false;             // A light fetches the counts, in place of the stencil test.
  int softness = 0;  // It fetches those within so many pixels too. Above 0 it implies `deferred`.
};

constexpr bool CastsShadows(const SceneShadow& shadow) {
  return shadow.technique != ShadowTechnique::kNone;
}
constexpr void TurnOff(SceneShadow& shadow) { shadow.technique = ShadowTechnique::kNone; }

constexpr bool CopiesDepth(const SceneShadow& shadow) {
  return CastsShadows(shadow) && shadow.copy_depth;
}
constexpr bool FetchesCounts(const SceneShadow& shadow) {
  return CastsShadows(shadow) && (shadow.deferred || shadow.softness > 0);
}

// Whether "method" and "two_sided" change the frame.
constexpr bool UsesVolumes(const SceneShadow& shadow) {
  return shadow.technique == ShadowTechnique::kVolumes;
}

enum class VolumeLook : std::uint8_t { kHidden, kTranslucent, kStencil };
constexpr auto NamesOf(VolumeLook /*tag*/) { return Names("hidden", "translucent", "stencil"); }

struct ObjectShadow {
  bool receives = false;             // Planar shadows. Volumes shadow every object.
  std::optional<double> distance{};  // In place of the scene's.
  VolumeLook volume = VolumeLook::kHidden;
  Vec3d volume_color{1, 0.9, 0.4};  // These two are for VolumeLook::kTranslucent.
  double volume_opacity = 0.15;
};

}  // namespace gnomon
