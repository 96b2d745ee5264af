#pragma once

#include <array>
#include <optional>
#include <tuple>
#include <utility>

#include "drivers/vulkan/pipeline_key.h"
#include "reference/frame/frame.h"

namespace gnomon::vulkan {

// What one command buffer has been told, so that only changes are recorded. All of it outlasts
// clears and render passes, and none of it the command buffer.
class Bindings {
 public:
  Bindings(const LogicalDevice& device, VkCommandBuffer commands, VkPipelineLayout layout)
      : device_(device), vk_(device.vk()), commands_(commands), layout_(layout) {}

  // Also sets the extended dynamic state, if the key has that.
  void SetPipeline(VkPipeline pipeline, const PipelineKey& key);
  void SetDynamicState(const State& state, const Target& target);
  void SetConstants(const State& state);
  void SetDescriptors(std::uint32_t number, VkDescriptorSet set);
  void SetVertices(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize stride);
  void SetIndices(VkBuffer buffer, VkIndexType type);

 private:
  using PerFace = std::array<std::optional<std::uint32_t>, 2>;

  void SetStencil(const StencilState& stencil);

  const LogicalDevice& device_;
  const DeviceFunctions& vk_;
  VkCommandBuffer commands_;
  VkPipelineLayout layout_;

  VkPipeline pipeline_ = VK_NULL_HANDLE;
  std::array<VkDescriptorSet, kInputSet + 1> sets_{};
  std::tuple<VkBuffer, VkDeviceSize, VkDeviceSize> vertices_{};
  VkBuffer indices_ = VK_NULL_HANDLE;

  std::optional<FixedState> extended_;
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
  std::optional<float> depth_output_;
  std::optional<std::int32_t> stencil_output_;
  std::optional<decltype(PushConstants::fetch)> fetch_;
};

}  // namespace gnomon::vulkan
