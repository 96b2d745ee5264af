#pragma once

#include <vector>

#include "drivers/vulkan/memory.h"

namespace gnomon::vulkan {

// The command buffer, and the buffers that must live until it has run. Every submission is waited
// for, so the device is idle whenever the host writes or destroys something.
class Commands {
 public:
  Commands(const LogicalDevice& device, Memory& memory);

  VkQueue queue() const { return queue_; }

  // The command buffer, begun if it was not.
  VkCommandBuffer Recording();

  // A source for copies, valid in this command buffer.
  VkBuffer Stage(std::span<const std::byte> bytes);

  void Retire(GpuBuffer buffer) { retired_.push_back(std::move(buffer)); }

  // Lets `stage` read what the writer has written to buffers.
  void Await(VkPipelineStageFlags writer, VkAccessFlags write, VkPipelineStageFlags stage,
             VkAccessFlags access);
  void AwaitCopies(VkPipelineStageFlags stage, VkAccessFlags access) {
    Await(VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT, stage, access);
  }

  // Whoever has it signalled waits for it at once, which also resets it.
  const VkFence& fence() const { return fence_.get(); }
  void AwaitFence();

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
