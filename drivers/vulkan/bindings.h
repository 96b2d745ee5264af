#pragma once

#include <array>
#include <optional>
#include <tuple>
#include <utility>

#include "drivers/vulkan/functions.h"
#include "reference/frame/frame.h"

namespace gnomon::vulkan {

// What one command buffer has been told, so that only changes are recorded. All of it outlasts
// clears and render passes, and none of it the command buffer.
class Bindings {
 public:
  Bindings(const DeviceFunctions& vk, VkCommandBuffer commands, VkPipelineLayout layout)
      : vk_(vk), commands_(commands), layout_(layout) {}

  void SetPipeline(VkPipeline pipeline);
  void SetDynamicState(const State& state, const Target& target);
  void SetConstants(const State& state);
  void SetTexture(std::uint32_t unit, VkDescriptorSet set);
  void SetVertices(VkBuffer buffer, VkDeviceSize offset);
  void SetIndices(VkBuffer buffer, VkIndexType type);

 private:
  using PerFace = std::array<std::optional<std::uint32_t>, 2>;

  void SetStencil(const StencilState& stencil);

  const DeviceFunctions& vk_;
  VkCommandBuffer commands_;
  VkPipelineLayout layout_;

  VkPipeline pipeline_ = VK_NULL_HANDLE;
  std::array<VkDescriptorSet, 2> textures_{};
  std::pair<VkBuffer, VkDeviceSize> vertices_{};
  VkBuffer indices_ = VK_NULL_HANDLE;

  std::optional<std::tuple<Rect, float, float>> viewport_;
  std::optional<Rect> scissor_;
  std::optional<std::pair<int, float>> bias_;
  std::optional<std::pair<float, float>> bounds_;
  PerFace references_;
  PerFace read_masks_;
  PerFace write_masks_;

  std::optional<Float4x4> matrix_;
  std::optional<Float4> color_;
  std::optional<Float4> light_;
  std::optional<float> alpha_reference_;
};

}  // namespace gnomon::vulkan
