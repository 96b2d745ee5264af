// An object's "material"; docs/scene.schema.json describes each field.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "reference/base/enum_names.h"
#include "reference/frame/image.h"
#include "reference/frame/state.h"
#include "reference/math/vector.h"

namespace gnomon {

// Where the light is computed.
enum class Shading : std::uint8_t {
  kFlat,     // At each triangle's centre, with the triangle's own normal.
  kGouraud,  // At each vertex.
  kPhong,    // At each pixel, by a shader of the table.
};
constexpr auto NamesOf(Shading /*tag*/) { return Names("flat", "gouraud", "phong"); }

// An image laid over the mesh's uvs, with (0, 0) at its bottom left corner.
struct TextureMap {
  std::shared_ptr<const Image<Rgba8>> image{};  // Not null.
  Filter filter = Filter::kBilinear;
  Wrap wrap = Wrap::kRepeat;
  std::array<double, 2> tiles{1, 1};  // Multiplies the uvs.
};

enum class SecondTextureMode : std::uint8_t {
  kMultiply,
  kGlow,  // It is added, whatever the light.
};
constexpr auto NamesOf(SecondTextureMode /*tag*/) { return Names("multiply", "glow"); }

struct Material {
  Shading shading = Shading::kGouraud;
  Vec3d specular{};    // The highlight's colour, which no texture changes.
  int shininess = 32;  // From 1 to kMaxShininess.
  std::optional<TextureMap> texture{};
  std::optional<TextureMap> second_texture{};
  SecondTextureMode second_mode = SecondTextureMode::kMultiply;
  bool alpha = false;  // The textures' alpha makes the object transparent, even at opacity 1.
  // For Shading::kPhong: a shader to call in place of the built-in one, with the same inputs.
  std::optional<std::string> shader{};
};

}  // namespace gnomon
