#pragma once

#include <vector>

#include "drivers/vulkan/memory.h"

namespace gnomon::vulkan {

// The command buffer, and the buffers that must live until it has run. Every submission is waited
// for, so the device is idle whenever the host writes or destroys something.
class Commands {
 public:
  Commands(const LogicalDevice& device, Memory& memory);

  // The command buffer, begun if it was not.
  VkCommandBuffer Recording();

  // A source for copies, valid in this command buffer.
  VkBuffer Stage(std::span<const std::byte> bytes);

  void Retire(GpuBuffer buffer) { retired_.push_back(std::move(buffer)); }

  // Lets a stage read what copies have written to buffers.
  void AwaitCopies(VkPipelineStageFlags stage, VkAccessFlags access);

  // No render pass may be open.
  void SubmitAndWait();

 private:
  const LogicalDevice& device_;
  const DeviceFunctions& vk_;
  Memory& memory_;
  std::vector<GpuBuffer> retired_;
  Owned<VkCommandPool> pool_;
  Owned<VkFence> fence_;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkCommandBuffer buffer_ = VK_NULL_HANDLE;
  bool recording_ = false;
};

}  // namespace gnomon::vulkan
