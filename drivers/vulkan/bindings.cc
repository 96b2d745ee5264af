#include "drivers/vulkan/bindings.h"

#include <cstddef>

#include "drivers/common/replayer.h"
#include "drivers/vulkan/dynamic_state.h"
#include "reference/frame/api_rules.h"

namespace gnomon::vulkan {

void Bindings::SetPipeline(VkPipeline pipeline, const PipelineKey& key) {
  if (Changes(pipeline_, pipeline)) {
    vk_.CmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  }
  if (!key.extended_dynamic_state) return;
  SetExtendedDynamicState(device_, commands_, extended_, key.fixed);
  extended_ = key.fixed;
}

void Bindings::SetDynamicState(const State& state, const Target& target) {
  const DepthState& depth = state.depth;
  const Rect area = ViewportOf(state, target);
  if (Changes(viewport_, std::tuple(area, depth.range_min, depth.range_max))) {
    const VkViewport viewport{static_cast<float>(area.x),
                              static_cast<float>(area.y),
                              static_cast<float>(area.width),
                              static_cast<float>(area.height),
                              depth.range_min,
                              depth.range_max};
    vk_.CmdSetViewport(commands_, 0, 1, &viewport);
  }
  // Vulkan's scissor is always on.
  if (Changes(scissor_, state.scissor_test ? state.scissor : target.bounds())) {
    const VkRect2D scissor = ToVulkan(*scissor_);
    vk_.CmdSetScissor(commands_, 0, 1, &scissor);
  }
  if (Changes(bias_, std::pair(depth.bias_constant, depth.bias_slope))) {
    vk_.CmdSetDepthBias(commands_, static_cast<float>(depth.bias_constant), 0, depth.bias_slope);
  }
  if (Changes(bounds_, std::pair(depth.bounds_min, depth.bounds_max))) {
    vk_.CmdSetDepthBounds(commands_, depth.bounds_min, depth.bounds_max);
  }
  SetStencil(state.stencil);
}

// Vulkan has no two-sided switch: one-sided stencil names both faces in one call.
void Bindings::SetStencil(const StencilState& stencil) {
  const auto send = [&](const auto& call, PerFace& held, auto field) {
    const std::uint32_t front = stencil.front.*field;
    const std::uint32_t back = stencil.two_sided ? stencil.back.*field : front;
    const bool front_changes = Changes(held[0], front);
    const bool back_changes = Changes(held[1], back);
    if (!stencil.two_sided) {
      if (front_changes || back_changes) call(commands_, VK_STENCIL_FRONT_AND_BACK, front);
      return;
    }
    if (front_changes) call(commands_, VK_STENCIL_FACE_FRONT_BIT, front);
    if (back_changes) call(commands_, VK_STENCIL_FACE_BACK_BIT, back);
  };
  send(vk_.CmdSetStencilReference, references_, &StencilFace::reference);
  send(vk_.CmdSetStencilCompareMask, read_masks_, &StencilFace::read_mask);
  send(vk_.CmdSetStencilWriteMask, write_masks_, &StencilFace::write_mask);
}

void Bindings::SetConstants(const State& state) {
  const auto push = [&](auto& held, const auto& value, std::uint32_t offset) {
    if (Changes(held, value)) {
      vk_.CmdPushConstants(commands_, layout_, kPushStages, offset, sizeof value, &value);
    }
  };
  push(matrix_, state.matrix, offsetof(PushConstants, matrix));
  push(color_, state.color, offsetof(PushConstants, color));
  push(light_, state.light, offsetof(PushConstants, light));
  push(alpha_reference_, state.alpha.reference, offsetof(PushConstants, alpha_reference));
  if (!NeedsWideShader(state)) return;
  push(depth_output_, state.depth_output.value_or(0), offsetof(PushConstants, depth_output));
  push(stencil_output_, std::int32_t{state.stencil_output.value_or(0)},
       offsetof(PushConstants, stencil_output));
  const Fetch fetch = state.fetch.value_or(Fetch{});
  push(fetch_,
       decltype(PushConstants::fetch){fetch.dx, fetch.dy, fetch.sample, fetch.radius, fetch.lit},
       offsetof(PushConstants, fetch));
}

void Bindings::SetDescriptors(std::uint32_t number, VkDescriptorSet set) {
  if (Changes(sets_[number], set)) {
    vk_.CmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, number, 1, &set,
                              0, nullptr);
  }
}

void Bindings::SetVertices(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize stride) {
  const bool with_stride = extended_ && BindsStride(device_.extensions());
  if (!Changes(vertices_, std::tuple(buffer, offset, with_stride ? stride : 0))) return;
  if (with_stride) {
    vk_.CmdBindVertexBuffers2EXT(commands_, 0, 1, &buffer, &offset, nullptr, &stride);
  } else {
    vk_.CmdBindVertexBuffers(commands_, 0, 1, &buffer, &offset);
  }
}

void Bindings::SetIndices(VkBuffer buffer, VkIndexType type) {
  if (Changes(indices_, buffer)) vk_.CmdBindIndexBuffer(commands_, buffer, 0, type);
}

}  // namespace gnomon::vulkan
