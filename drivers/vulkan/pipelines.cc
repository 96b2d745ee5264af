#include "drivers/vulkan/pipelines.h"

#include <vector>

#include "drivers/vulkan/dynamic_state.h"

namespace gnomon::vulkan {
namespace {

constexpr std::size_t kMostPipelinesKept = 256;

std::vector<VkDynamicState> DynamicStatesOf(const PipelineKey& key, const Extensions& has) {
  std::vector<VkDynamicState> states;
  if (key.extended_dynamic_state) states = ExtendedDynamicStates(has);
  states.insert(states.end(),
                {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_DEPTH_BIAS,
                 VK_DYNAMIC_STATE_DEPTH_BOUNDS, VK_DYNAMIC_STATE_STENCIL_REFERENCE,
                 VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK, VK_DYNAMIC_STATE_STENCIL_WRITE_MASK});
  return states;
}

VkPipelineRasterizationStateCreateInfo RasterizationOf(const FixedState& state) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
          .depthClampEnable = Flag(state.depth_clamp),
          .polygonMode = VK_POLYGON_MODE_FILL,
          .cullMode = ToVulkan(state.cull),
          .frontFace = ToVulkan(state.front_face),
          .depthBiasEnable = Flag(state.depth_bias),
          .lineWidth = 1};
}

VkPipelineMultisampleStateCreateInfo MultisampleOf(const FixedState& state) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
          .rasterizationSamples = SampleCount(state.samples),
          .pSampleMask = state.sample_mask.first > 1 ? &state.sample_mask.second : nullptr,
          .alphaToCoverageEnable = Flag(state.alpha_to_coverage)};
}

VkPipelineDepthStencilStateCreateInfo DepthStencilOf(const FixedState& state) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
          .depthTestEnable = Flag(state.depth_test),
          .depthWriteEnable = Flag(state.depth_write),
          .depthCompareOp = ToVulkan(state.depth_compare),
          .depthBoundsTestEnable = Flag(state.depth_bounds),
          .stencilTestEnable = Flag(state.stencil_test),
          .front = state.faces[0].Operations(),
          .back = state.faces[1].Operations()};
}

VkPipelineColorBlendAttachmentState BlendOf(const FixedState& state) {
  const VkColorBlendEquationEXT equation = state.BlendEquation();
  return {Flag(state.blends),    equation.srcColorBlendFactor, equation.dstColorBlendFactor,
          equation.colorBlendOp, equation.srcAlphaBlendFactor, equation.dstAlphaBlendFactor,
          equation.alphaBlendOp, ToVulkan(state.color_mask)};
}

VkPipelineRenderingCreateInfo RenderingOf(const PassShape& pass) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
          .viewMask = pass.view_mask(),
          .colorAttachmentCount = pass.Has(Plane::kColor) ? 1U : 0U,
          .pColorAttachmentFormats = &pass.formats[Plane::kColor],
          .depthAttachmentFormat = pass.formats[Plane::kDepth],
          .stencilAttachmentFormat = pass.formats[Plane::kStencil]};
}

VkSpecializationInfo SpecializationOf(const FragmentConstants& constants) {
  static constexpr auto kEntries = [] {
    constexpr std::uint32_t kSize = sizeof(std::int32_t);
    std::array<VkSpecializationMapEntry, sizeof(FragmentConstants) / kSize> entries{};
    for (std::uint32_t id = 0; id < entries.size(); ++id) entries[id] = {id, id * kSize, kSize};
    return entries;
  }();
  return {kEntries.size(), kEntries.data(), sizeof constants, &constants};
}

}  // namespace

Pipelines::Pipelines(const LogicalDevice& device, SetLayouts& layouts, RenderPasses& render_passes)
    : device_(device),
      vk_(device.vk()),
      render_passes_(render_passes),
      cache_(NewCache()),
      modules_(device) {
  constexpr VkDescriptorType kImage = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  layout_ = layouts.NewPipelineLayout({kImage, kImage, kImage, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT},
                                      {kPushStages, 0, sizeof(PushConstants)});
  reading_layout_ =
      layouts.NewPipelineLayout({kImage, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
                                {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(ReadingConstants)});
}

VkPipeline Pipelines::For(PipelineKey key) {
  if (key.extended_dynamic_state) key.fixed = WithoutDynamicState(key.fixed, device_.extensions());
  Owned<VkPipeline>& pipeline = pipelines_[key];
  if (!pipeline) pipeline = Build(key);
  return pipeline.get();
}

VkPipeline Pipelines::ForReading(int source) {
  Owned<VkPipeline>& reader = readers_[source];
  if (reader) return reader.get();
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = modules_.ReadingStage(source),
                                         .layout = reading_layout_.get()};
  VkPipeline pipeline = VK_NULL_HANDLE;
  vk_.CreateComputePipelines(device_.handle(), cache_.get(), 1, &info, nullptr, &pipeline);
  reader = {device_.handle(), pipeline, vk_.DestroyPipeline.pointer};
  return pipeline;
}

void Pipelines::Trim() {
  if (pipelines_.size() <= kMostPipelinesKept) return;
  pipelines_.clear();
  cache_ = NewCache();
}

Owned<VkPipelineCache> Pipelines::NewCache() const {
  return device_.Make(vk_.CreatePipelineCache, vk_.DestroyPipelineCache,
                      {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO});
}

Owned<VkPipeline> Pipelines::Build(const PipelineKey& key) {
  const FixedState& state = key.fixed;
  const VkSpecializationInfo constants = SpecializationOf(key.program.constants);
  std::array stages{modules_.VertexStage(key.program), modules_.FragmentStage(key.program)};
  stages[1].pSpecializationInfo = &constants;

  const VkVertexInputBindingDescription binding{0, BytesIn(state.vertices.stride),
                                                VK_VERTEX_INPUT_RATE_VERTEX};
  const auto attributes = state.vertices.Attributes();
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = 1,
      .pVertexBindingDescriptions = &binding,
      .vertexAttributeDescriptionCount = CountOf(attributes),
      .pVertexAttributeDescriptions = attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .scissorCount = 1};
  const auto rasterization = RasterizationOf(state);
  const auto multisample = MultisampleOf(state);
  const auto depth_stencil = DepthStencilOf(state);
  const auto rendering = RenderingOf(key.pass);
  const auto attachment = BlendOf(state);
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = rendering.colorAttachmentCount,
      .pAttachments = &attachment};
  const auto dynamic_states = DynamicStatesOf(key, device_.extensions());
  const VkPipelineDynamicStateCreateInfo dynamic{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = CountOf(dynamic_states),
      .pDynamicStates = dynamic_states.data()};

  VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                    .stageCount = stages.size(),
                                    .pStages = stages.data(),
                                    .pVertexInputState = attributes.empty() ? nullptr : &input,
                                    .pInputAssemblyState = &assembly,
                                    .pViewportState = &viewport,
                                    .pRasterizationState = &rasterization,
                                    .pMultisampleState = &multisample,
                                    .pDepthStencilState = &depth_stencil,
                                    .pColorBlendState = &blend,
                                    .pDynamicState = &dynamic,
                                    .layout = layout_.get()};
  if (key.pass.dynamic) {
    info.pNext = &rendering;
  } else {
    info.renderPass = render_passes_.For(key.pass);
  }
  VkPipeline pipeline = VK_NULL_HANDLE;
  vk_.CreateGraphicsPipelines(device_.handle(), cache_.get(), 1, &info, nullptr, &pipeline);
  return {device_.handle(), pipeline, vk_.DestroyPipeline.pointer};
}

}  // namespace gnomon::vulkan
