// The SPIR-V that the build compiles from shaders/, and what it expects.
//
// Locations 0 to 3 take position, colour, uv0 and uv1. Sets 0 and 1 hold the textures, set 2 the
// image that is fetched, and set 3 the input attachment.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "drivers/vulkan/logical_device.h"
#include "reference/frame/state.h"

namespace gnomon::vulkan {

inline constexpr std::uint32_t kFetchSet = 2;
inline constexpr std::uint32_t kInputSet = 3;

// The 128 bytes that every device has.
struct PushConstants {
  Float4x4 matrix{};
  Float4 color{};
  Float4 light{};
  float alpha_reference = 0;
  float depth_output = 0;
  std::int32_t stencil_output = 0;
  std::array<std::int32_t, 5> fetch{};  // dx, dy, sample, radius and lit.
};
static_assert(sizeof(PushConstants) == 128);
inline constexpr VkShaderStageFlags kPushStages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

// Each kind of image has a type of its own in a shader.
constexpr int SourceBits(Plane plane, int samples, bool input_attachment = false) {
  return 1 | (plane == Plane::kStencil ? 2 : 0) | (samples > 1 ? 4 : 0) |
         (input_attachment ? 8 : 0);
}

// Fetches and outputs make many fragment stages. So that they are not multiplied by the Shaders,
// each is wide: it names every varying and texture, and its constants choose among them.
constexpr bool NeedsWideShader(const State& state) {
  return state.fetch || state.depth_output || state.stencil_output;
}

// The specialization constants of the fragment stage, in the order of their numbers.
struct FragmentConstants {
  std::int32_t alpha_compare = 0;
  std::int32_t clamps_color = 0;
  std::int32_t vertex_color = 0;
  std::int32_t textures = 0;
  std::int32_t fetch_use = 0;
  std::int32_t channels_of_alpha = 0;  // Bit c is set if the swizzle gives channel c the alpha.
  friend auto operator<=>(const FragmentConstants&, const FragmentConstants&) = default;
};

// The two stages of a draw.
struct Program {
  Shader shader{};
  bool wide = false;
  int source = 0;  // SourceBits, if it fetches.
  bool outputs_depth = false;
  bool outputs_stencil = false;
  FragmentConstants constants{};
  friend auto operator<=>(const Program&, const Program&) = default;
};

Program ProgramOf(const State& state, int samples_drawn, int samples_fetched);

// Loads each module once.
class ShaderModules {
 public:
  explicit ShaderModules(const LogicalDevice& device) : device_(device) {}

  VkPipelineShaderStageCreateInfo VertexStage(const Program& program);
  VkPipelineShaderStageCreateInfo FragmentStage(const Program& program);  // Not yet specialized.
  VkPipelineShaderStageCreateInfo ReadingStage(int source);

 private:
  VkPipelineShaderStageCreateInfo Stage(VkShaderStageFlagBits stage, const std::string& name);

  const LogicalDevice& device_;
  std::map<std::string, Owned<VkShaderModule>> modules_;
};

}  // namespace gnomon::vulkan
