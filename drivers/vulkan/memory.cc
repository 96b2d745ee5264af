#include "drivers/vulkan/memory.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace gnomon::vulkan {
namespace {

constexpr VkDeviceSize kBlockSize = 4 << 20;

VkDeviceSize RoundUp(VkDeviceSize value, VkDeviceSize step) {
  return (value + step - 1) / step * step;
}

struct MemoryFlags {
  VkMemoryPropertyFlags best = 0;
  VkMemoryPropertyFlags least = 0;
};

MemoryFlags FlagsFor(MemoryUse use) {
  constexpr VkMemoryPropertyFlags kVisible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
  if (use == MemoryUse::kDeviceOnly) return {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
  if (use == MemoryUse::kHostWrites) return {kVisible, kVisible};
  return {kVisible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, kVisible};
}

}  // namespace

void GpuBuffer::Write(std::size_t offset, std::span<const std::byte> bytes) const {
  std::memcpy(block_->mapped + range_.offset + offset, bytes.data(), bytes.size());
  device_->vk().FlushMappedMemoryRanges(device_->handle(), 1, &range_);
}

void GpuBuffer::Read(std::span<std::byte> bytes) const {
  device_->vk().InvalidateMappedMemoryRanges(device_->handle(), 1, &range_);
  std::memcpy(bytes.data(), block_->mapped + range_.offset, bytes.size());
}

GpuBuffer Memory::NewBuffer(VkDeviceSize size, VkBufferUsageFlags usage, MemoryUse use) {
  const DeviceFunctions& vk = device_.vk();
  GpuBuffer buffer;
  buffer.device_ = &device_;
  buffer.buffer_ =
      device_.Make(vk.CreateBuffer, vk.DestroyBuffer,
                   {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage});
  VkMemoryRequirements needs{};
  vk.GetBufferMemoryRequirements(device_.handle(), buffer.handle(), &needs);

  // Flushing and invalidating work on whole atoms, so no two buffers share one.
  const VkDeviceSize alignment =
      std::max(needs.alignment, device_.adapter().properties.limits.nonCoherentAtomSize);
  const VkDeviceSize extent = RoundUp(needs.size, alignment);
  const std::uint32_t type = ChooseType(needs.memoryTypeBits, use);
  std::shared_ptr<MemoryBlock>& block = open_blocks_[type];
  if (!block || RoundUp(block->used, alignment) + extent > block->size) {
    const VkDeviceSize block_size = std::max(extent, kBlockSize);
    block = std::make_shared<MemoryBlock>(MemoryBlock{Allocate(block_size, type), block_size});
  }
  if (use != MemoryUse::kDeviceOnly && block->mapped == nullptr) {
    void* mapped = nullptr;
    vk.MapMemory(device_.handle(), block->memory.get(), 0, VK_WHOLE_SIZE, 0, &mapped);
    block->mapped = static_cast<std::byte*>(mapped);
  }
  const VkDeviceSize offset = RoundUp(block->used, alignment);
  block->used = offset + extent;
  buffer.block_ = block;
  buffer.range_ = {.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
                   .memory = block->memory.get(),
                   .offset = offset,
                   .size = extent};
  vk.BindBufferMemory(device_.handle(), buffer.handle(), block->memory.get(), offset);
  return buffer;
}

Owned<VkDeviceMemory> Memory::Back(VkImage image) const {
  VkMemoryRequirements needs{};
  device_.vk().GetImageMemoryRequirements(device_.handle(), image, &needs);
  Owned<VkDeviceMemory> memory =
      Allocate(needs.size, ChooseType(needs.memoryTypeBits, MemoryUse::kDeviceOnly));
  device_.vk().BindImageMemory(device_.handle(), image, memory.get(), 0);
  return memory;
}

// Vulkan orders the types so that the first match is the best.
std::uint32_t Memory::ChooseType(std::uint32_t allowed, MemoryUse use) const {
  const VkPhysicalDeviceMemoryProperties& memory = device_.adapter().memory;
  const auto [best, least] = FlagsFor(use);
  for (const VkMemoryPropertyFlags wanted : {best, least}) {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      const VkMemoryPropertyFlags flags = memory.memoryTypes[type].propertyFlags;
      if (((allowed >> type) & 1) != 0 && (flags & wanted) == wanted) return type;
    }
  }
  throw std::runtime_error("the device has no memory type for a buffer or an image");
}

Owned<VkDeviceMemory> Memory::Allocate(VkDeviceSize size, std::uint32_t type) const {
  return device_.Make(device_.vk().AllocateMemory, device_.vk().FreeMemory,
                      {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                       .allocationSize = size,
                       .memoryTypeIndex = type});
}

}  // namespace gnomon::vulkan
