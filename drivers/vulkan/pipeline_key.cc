#include "drivers/vulkan/pipeline_key.h"

namespace gnomon::vulkan {
namespace {

FixedState::Face FixedPartOf(const StencilFace& face) {
  return {face.compare, face.on_stencil_fail, face.on_depth_fail, face.on_pass};
}

std::array<VkBlendFactor, 2> FactorsOf(Blend blend) {
  if (blend == Blend::kOff) return {VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ZERO};
  if (blend == Blend::kAdd) return {VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE};
  if (blend == Blend::kMultiply) return {VK_BLEND_FACTOR_DST_COLOR, VK_BLEND_FACTOR_ZERO};
  return {VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA};
}

}  // namespace

std::vector<VkVertexInputAttributeDescription> FixedState::Vertices::Attributes() const {
  const std::array formats{
      position_size == 4 ? VK_FORMAT_R32G32B32A32_SFLOAT : VK_FORMAT_R32G32B32_SFLOAT,
      VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32_SFLOAT};
  std::vector<VkVertexInputAttributeDescription> all(attributes);
  for (std::uint32_t i = 0; i < all.size(); ++i) all[i] = {i, 0, formats[i], BytesIn(offsets[i])};
  return all;
}

VkStencilOpState FixedState::Face::Operations() const {
  return {.failOp = ToVulkan(on_stencil_fail),
          .passOp = ToVulkan(on_pass),
          .depthFailOp = ToVulkan(on_depth_fail),
          .compareOp = ToVulkan(compare)};
}

VkColorBlendEquationEXT FixedState::BlendEquation() const {
  const auto [source, target] = FactorsOf(blend);
  return {source, target, VK_BLEND_OP_ADD, source, target, VK_BLEND_OP_ADD};
}

// What a switched-off test would do stays in: that the device ignores it is under test.
FixedState FixedStateOf(const State& state, int samples) {
  const VertexLayout& layout = state.layout;
  const StencilState& stencil = state.stencil;
  // Vulkan would apply the mask and alpha to coverage to a single sample too.
  const bool multisampled = samples > 1;
  return {.vertices = {.stride = layout.stride,
                       .attributes =
                           (UsesVertexColor(state.shader) ? 2 : 1) + TextureCount(state.shader),
                       .position_size = layout.position_size,
                       .offsets = {layout.position, layout.color, layout.uv0, layout.uv1}},
          .cull = state.cull,
          .front_face = state.front_face,
          .depth_test = state.depth.test,
          .depth_write = state.depth.write,
          .depth_compare = state.depth.compare,
          .depth_clamp = state.depth.clamp,
          .depth_bias = state.depth.bias_constant != 0 || state.depth.bias_slope != 0,
          .depth_bounds = state.depth.bounds_test,
          .stencil_test = stencil.test,
          .faces = {FixedPartOf(stencil.front),
                    FixedPartOf(stencil.two_sided ? stencil.back : stencil.front)},
          .samples = samples,
          .sample_mask = {samples, multisampled ? state.sample_mask : ~0U},
          .alpha_to_coverage = multisampled && state.alpha_to_coverage,
          .color_mask = state.color_mask,
          .blends = state.blend != Blend::kOff,
          .blend = state.blend};
}

}  // namespace gnomon::vulkan
