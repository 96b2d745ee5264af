#include "drivers/vulkan/pipelines.h"

#include <vector>

#include "drivers/vulkan/shaders.h"

namespace gnomon::vulkan {
namespace {

constexpr std::array kDynamicStates{
    VK_DYNAMIC_STATE_VIEWPORT,          VK_DYNAMIC_STATE_SCISSOR,
    VK_DYNAMIC_STATE_DEPTH_BIAS,        VK_DYNAMIC_STATE_DEPTH_BOUNDS,
    VK_DYNAMIC_STATE_STENCIL_REFERENCE, VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK,
    VK_DYNAMIC_STATE_STENCIL_WRITE_MASK};

PipelineKey::Face KeyOf(const StencilFace& face) {
  return {face.compare, face.on_stencil_fail, face.on_depth_fail, face.on_pass};
}

// What a switched-off test would do stays in the key: that the device ignores it is under test.
PipelineKey KeyOf(const State& state) {
  const VertexLayout& layout = state.layout;
  const StencilState& stencil = state.stencil;
  return {.shader = state.shader,
          .alpha_test = state.alpha.compare,
          .stride = layout.stride,
          .position_size = layout.position_size,
          .offsets = {layout.position, layout.color, layout.uv0, layout.uv1},
          .cull = state.cull,
          .front_face = state.front_face,
          .depth_test = state.depth.test,
          .depth_write = state.depth.write,
          .depth_compare = state.depth.compare,
          .depth_clamp = state.depth.clamp,
          .depth_bias = state.depth.bias_constant != 0 || state.depth.bias_slope != 0,
          .depth_bounds = state.depth.bounds_test,
          .stencil_test = stencil.test,
          .front = KeyOf(stencil.front),
          .back = KeyOf(stencil.two_sided ? stencil.back : stencil.front),
          .color_mask = state.color_mask,
          .blend = state.blend};
}

VkBool32 Flag(bool on) { return on ? VK_TRUE : VK_FALSE; }

// Vulkan numbers comparisons, stencil operations, cull modes, windings and channels as we do.
VkCompareOp OpOf(Compare compare) { return static_cast<VkCompareOp>(compare); }
VkStencilOp OpOf(StencilOp op) { return static_cast<VkStencilOp>(op); }

VkStencilOpState OpsOf(const PipelineKey::Face& face) {
  return {.failOp = OpOf(face.on_stencil_fail),
          .passOp = OpOf(face.on_pass),
          .depthFailOp = OpOf(face.on_depth_fail),
          .compareOp = OpOf(face.compare)};
}

std::uint32_t Bytes(int floats) { return static_cast<std::uint32_t>(floats * sizeof(float)); }

std::vector<VkVertexInputAttributeDescription> AttributesOf(const PipelineKey& key) {
  std::vector<VkVertexInputAttributeDescription> attributes;
  const auto add = [&](std::uint32_t location, VkFormat format) {
    attributes.push_back({location, 0, format, Bytes(key.offsets[location])});
  };
  add(0, key.position_size == 4 ? VK_FORMAT_R32G32B32A32_SFLOAT : VK_FORMAT_R32G32B32_SFLOAT);
  if (UsesVertexColor(key.shader)) add(1, VK_FORMAT_R32G32B32A32_SFLOAT);
  if (TextureCount(key.shader) > 0) add(2, VK_FORMAT_R32G32_SFLOAT);
  if (TextureCount(key.shader) > 1) add(3, VK_FORMAT_R32G32_SFLOAT);
  return attributes;
}

VkPipelineRasterizationStateCreateInfo RasterizationOf(const PipelineKey& key) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
          .depthClampEnable = Flag(key.depth_clamp),
          .polygonMode = VK_POLYGON_MODE_FILL,
          .cullMode = static_cast<VkCullModeFlags>(key.cull),
          .frontFace = static_cast<VkFrontFace>(key.front_face),
          .depthBiasEnable = Flag(key.depth_bias),
          .lineWidth = 1};
}

VkPipelineDepthStencilStateCreateInfo DepthStencilOf(const PipelineKey& key) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
          .depthTestEnable = Flag(key.depth_test),
          .depthWriteEnable = Flag(key.depth_write),
          .depthCompareOp = OpOf(key.depth_compare),
          .depthBoundsTestEnable = Flag(key.depth_bounds),
          .stencilTestEnable = Flag(key.stencil_test),
          .front = OpsOf(key.front),
          .back = OpsOf(key.back)};
}

std::array<VkBlendFactor, 2> FactorsOf(Blend blend) {
  if (blend == Blend::kOff) return {VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ZERO};
  if (blend == Blend::kAdd) return {VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE};
  if (blend == Blend::kMultiply) return {VK_BLEND_FACTOR_DST_COLOR, VK_BLEND_FACTOR_ZERO};
  return {VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA};
}

VkPipelineColorBlendAttachmentState BlendOf(const PipelineKey& key) {
  const auto [source, target] = FactorsOf(key.blend);
  return {.blendEnable = Flag(key.blend != Blend::kOff),
          .srcColorBlendFactor = source,
          .dstColorBlendFactor = target,
          .colorBlendOp = VK_BLEND_OP_ADD,
          .srcAlphaBlendFactor = source,
          .dstAlphaBlendFactor = target,
          .alphaBlendOp = VK_BLEND_OP_ADD,
          .colorWriteMask = static_cast<VkColorComponentFlags>(key.color_mask)};
}

VkPipelineShaderStageCreateInfo Stage(VkShaderStageFlagBits stage, VkShaderModule code,
                                      const VkSpecializationInfo* constants) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module = code,
          .pName = "main",
          .pSpecializationInfo = constants};
}

}  // namespace

Pipelines::Pipelines(const LogicalDevice& device, VkRenderPass pass,
                     VkDescriptorSetLayout texture_layout)
    : device_(device),
      vk_(device.vk()),
      pass_(pass),
      cache_(device.Make(vk_.CreatePipelineCache, vk_.DestroyPipelineCache,
                         {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO})) {
  const std::array sets{texture_layout, texture_layout};
  const VkPushConstantRange constants{kPushStages, 0, sizeof(PushConstants)};
  layout_ = device.Make(vk_.CreatePipelineLayout, vk_.DestroyPipelineLayout,
                        {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                         .setLayoutCount = sets.size(),
                         .pSetLayouts = sets.data(),
                         .pushConstantRangeCount = 1,
                         .pPushConstantRanges = &constants});
}

VkPipeline Pipelines::For(const State& state) {
  const PipelineKey key = KeyOf(state);
  Owned<VkPipeline>& pipeline = pipelines_[key];
  if (!pipeline) pipeline = Build(key);
  return pipeline.get();
}

const Pipelines::Modules& Pipelines::ModulesOf(Shader shader) {
  const auto load = [&](std::span<const std::uint32_t> code) {
    return device_.Make(vk_.CreateShaderModule, vk_.DestroyShaderModule,
                        {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                         .codeSize = code.size_bytes(),
                         .pCode = code.data()});
  };
  Modules& modules = modules_[shader];
  if (!modules.vertex) modules = {load(CodeOf(shader).vertex), load(CodeOf(shader).fragment)};
  return modules;
}

Owned<VkPipeline> Pipelines::Build(const PipelineKey& key) {
  const auto alpha_test = static_cast<std::int32_t>(key.alpha_test);
  const VkSpecializationMapEntry entry{.constantID = 0, .size = sizeof alpha_test};
  const VkSpecializationInfo constants{1, &entry, sizeof alpha_test, &alpha_test};
  const Modules& modules = ModulesOf(key.shader);
  const std::array stages{Stage(VK_SHADER_STAGE_VERTEX_BIT, modules.vertex.get(), nullptr),
                          Stage(VK_SHADER_STAGE_FRAGMENT_BIT, modules.fragment.get(), &constants)};

  const VkVertexInputBindingDescription binding{0, Bytes(key.stride), VK_VERTEX_INPUT_RATE_VERTEX};
  const auto attributes = AttributesOf(key);
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = 1,
      .pVertexBindingDescriptions = &binding,
      .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(attributes.size()),
      .pVertexAttributeDescriptions = attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .scissorCount = 1};
  const auto rasterization = RasterizationOf(key);
  const VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const auto depth_stencil = DepthStencilOf(key);
  const auto attachment = BlendOf(key);
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &attachment};
  const VkPipelineDynamicStateCreateInfo dynamic{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = kDynamicStates.size(),
      .pDynamicStates = kDynamicStates.data()};

  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = stages.size(),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &rasterization,
                                          .pMultisampleState = &multisample,
                                          .pDepthStencilState = &depth_stencil,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = layout_.get(),
                                          .renderPass = pass_};
  VkPipeline pipeline = VK_NULL_HANDLE;
  vk_.CreateGraphicsPipelines(device_.handle(), cache_.get(), 1, &info, nullptr, &pipeline);
  return {device_.handle(), pipeline, vk_.DestroyPipeline.pointer};
}

}  // namespace gnomon::vulkan
