// The SPIR-V that the build compiles from shaders/, and what it expects.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <span>

#include "reference/frame/state.h"

namespace gnomon::vulkan {

// Within the 128 bytes that every device has.
struct PushConstants {
  Float4x4 matrix{};
  Float4 color{};
  Float4 light{};
  float alpha_reference = 0;
};
inline constexpr VkShaderStageFlags kPushStages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

struct ShaderCode {
  std::span<const std::uint32_t> vertex;
  std::span<const std::uint32_t> fragment;
};

// Locations 0 to 3 take position, colour, uv0 and uv1. Set N holds texture N. Specialization
// constant 0 of the fragment stage is the alpha test's Compare.
ShaderCode CodeOf(Shader shader);

}  // namespace gnomon::vulkan
