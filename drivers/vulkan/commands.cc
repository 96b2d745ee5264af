#include "drivers/vulkan/commands.h"

namespace gnomon::vulkan {

Commands::Commands(const LogicalDevice& device, Memory& memory)
    : device_(device),
      vk_(device.vk()),
      memory_(memory),
      pool_(device.Make(vk_.CreateCommandPool, vk_.DestroyCommandPool,
                        {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                         .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                         .queueFamilyIndex = device.adapter().queue_family})),
      fence_(device.Make(vk_.CreateFence, vk_.DestroyFence,
                         {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO})) {
  vk_.GetDeviceQueue(device.handle(), device.adapter().queue_family, 0, &queue_);
  const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandPool = pool_.get(),
                                         .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                         .commandBufferCount = 1};
  vk_.AllocateCommandBuffers(device.handle(), &info, &buffer_);
}

VkCommandBuffer Commands::Recording() {
  if (!recording_) {
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    vk_.BeginCommandBuffer(buffer_, &info);
    recording_ = true;
  }
  return buffer_;
}

VkBuffer Commands::Stage(std::span<const std::byte> bytes) {
  Retire(memory_.NewBuffer(bytes.size(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT, MemoryUse::kHostWrites));
  retired_.back().Write(0, bytes);
  return retired_.back().handle();
}

void Commands::Await(VkPipelineStageFlags writer, VkAccessFlags write, VkPipelineStageFlags stage,
                     VkAccessFlags access) {
  const VkMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = write, .dstAccessMask = access};
  vk_.CmdPipelineBarrier(Recording(), writer, stage, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

void Commands::AwaitFence() {
  // The runner ends a driver that hangs.
  while (vk_.WaitForFences(device_.handle(), 1, &fence(), VK_TRUE, UINT64_MAX) == VK_TIMEOUT) {
  }
  vk_.ResetFences(device_.handle(), 1, &fence());
}

void Commands::SubmitAndWait() {
  if (recording_) {
    recording_ = false;
    vk_.EndCommandBuffer(buffer_);
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &buffer_};
    vk_.QueueSubmit(queue_, 1, &info, fence_.get());
    AwaitFence();
    vk_.ResetCommandPool(device_.handle(), pool_.get(), 0);
  }
  retired_.clear();
}

}  // namespace gnomon::vulkan
