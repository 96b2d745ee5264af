#include "drivers/vulkan/shaders.h"

#include <array>

namespace gnomon::vulkan {
namespace {

constexpr auto kFlatVertex = std::to_array<std::uint32_t>({
#include "spirv/flat.vert.inc"
});
constexpr auto kFlatFragment = std::to_array<std::uint32_t>({
#include "spirv/flat.frag.inc"
});
constexpr auto kGouraudVertex = std::to_array<std::uint32_t>({
#include "spirv/gouraud.vert.inc"
});
constexpr auto kGouraudFragment = std::to_array<std::uint32_t>({
#include "spirv/gouraud.frag.inc"
});
constexpr auto kTextureVertex = std::to_array<std::uint32_t>({
#include "spirv/texture.vert.inc"
});
constexpr auto kTextureFragment = std::to_array<std::uint32_t>({
#include "spirv/texture.frag.inc"
});
constexpr auto kTwoTexturesVertex = std::to_array<std::uint32_t>({
#include "spirv/two_textures.vert.inc"
});
constexpr auto kTwoTexturesFragment = std::to_array<std::uint32_t>({
#include "spirv/two_textures.frag.inc"
});
constexpr auto kExtrudeVertex = std::to_array<std::uint32_t>({
#include "spirv/extrude.vert.inc"
});
constexpr auto kExtrudeFragment = std::to_array<std::uint32_t>({
#include "spirv/extrude.frag.inc"
});

}  // namespace

ShaderCode CodeOf(Shader shader) {
  switch (shader) {
    case Shader::kFlat: break;
    case Shader::kGouraud: return {kGouraudVertex, kGouraudFragment};
    case Shader::kTexture: return {kTextureVertex, kTextureFragment};
    case Shader::kTwoTextures: return {kTwoTexturesVertex, kTwoTexturesFragment};
    case Shader::kExtrude: return {kExtrudeVertex, kExtrudeFragment};
  }
  return {kFlatVertex, kFlatFragment};
}

}  // namespace gnomon::vulkan
