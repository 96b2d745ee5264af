#include "drivers/vulkan/shaders.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <stdexcept>
#include <string_view>

namespace gnomon::vulkan {
namespace {

struct NamedCode {
  std::string_view name;
  std::initializer_list<std::uint32_t> words;
};

const std::initializer_list<NamedCode> kAllCode{
#include "spirv/all.inc"
};

}  // namespace

Program ProgramOf(const State& state, int samples_drawn, int samples_fetched) {
  const bool vertex_color = UsesVertexColor(state.shader);
  Program program{.shader = state.shader,
                  .wide = NeedsWideShader(state),
                  .outputs_depth = OutputsDepth(state),
                  .outputs_stencil = OutputsStencil(state),
                  .constants = {.alpha_compare = static_cast<std::int32_t>(state.alpha.compare),
                                .clamps_color = vertex_color && samples_drawn > 1 ? 1 : 0,
                                .vertex_color = vertex_color ? 1 : 0,
                                .textures = TextureCount(state.shader)}};
  if (!state.fetch) return program;
  const Fetch& fetch = *state.fetch;
  program.source = SourceBits(fetch.plane, samples_fetched, fetch.input_attachment);
  program.constants.fetch_use = static_cast<std::int32_t>(fetch.use);
  for (int channel = 0; channel < 4; ++channel) {
    if (fetch.swizzle[channel] == Swizzle::kAlpha)
      program.constants.channels_of_alpha |= 1 << channel;
  }
  return program;
}

VkPipelineShaderStageCreateInfo ShaderModules::VertexStage(const Program& program) {
  return Stage(VK_SHADER_STAGE_VERTEX_BIT,
               fmt::format("{}{}.vert", program.wide ? "wide_" : "", NameOf(program.shader)));
}

VkPipelineShaderStageCreateInfo ShaderModules::FragmentStage(const Program& program) {
  return Stage(VK_SHADER_STAGE_FRAGMENT_BIT,
               program.wide ? fmt::format("wide_{}_{:d}_{:d}.frag", program.source,
                                          program.outputs_depth, program.outputs_stencil)
                            : fmt::format("{}.frag", NameOf(program.shader)));
}

VkPipelineShaderStageCreateInfo ShaderModules::ReadingStage(int source) {
  return Stage(VK_SHADER_STAGE_COMPUTE_BIT, fmt::format("read_{}.comp", source));
}

VkPipelineShaderStageCreateInfo ShaderModules::Stage(VkShaderStageFlagBits stage,
                                                     const std::string& name) {
  Owned<VkShaderModule>& loaded = modules_[name];
  if (!loaded) {
    const auto* code = std::ranges::find(kAllCode, name, &NamedCode::name);
    if (code == kAllCode.end()) throw std::logic_error("the build made no shader " + name);
    loaded = device_.Make(device_.vk().CreateShaderModule, device_.vk().DestroyShaderModule,
                          {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                           .codeSize = code->words.size() * sizeof(std::uint32_t),
                           .pCode = std::data(code->words)});
  }
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module = loaded.get(),
          .pName = "main"};
}

}  // namespace gnomon::vulkan
