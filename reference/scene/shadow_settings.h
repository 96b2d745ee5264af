// The "shadow" of a scene and of an object; docs/shadows.md describes each field.
#pragma once

#include <cstdint>

#include "reference/base/enum_names.h"

namespace gnomon {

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
  bool enabled = true;
};

constexpr bool CastsShadows(const SceneShadow& shadow) { return shadow.enabled; }
constexpr void TurnOff(SceneShadow& shadow) { shadow.enabled = false; }

// Whether "method" and "two_sided" change the frame.
constexpr bool UsesVolumes(const SceneShadow& shadow) { return shadow.enabled; }

struct ObjectShadow {};

}  // namespace gnomon
