#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>

#include "drivers/vulkan/logical_device.h"

namespace gnomon::vulkan {

enum class MemoryUse : std::uint8_t { kDeviceOnly, kHostWrites, kHostReads };

struct MemoryBlock {
  Owned<VkDeviceMemory> memory{};
  VkDeviceSize size = 0;
  VkDeviceSize used = 0;
  std::byte* mapped = nullptr;
};

// A buffer and its part of a block. Host memory is never taken to be coherent.
class GpuBuffer {
 public:
  VkBuffer handle() const { return buffer_.get(); }

  // The device sees the bytes from the next submission on.
  void Write(std::size_t offset, std::span<const std::byte> bytes) const;

  // The device's writes must be finished, and behind a barrier to the host.
  void Read(std::span<std::byte> bytes) const;

 private:
  friend class Memory;

  const LogicalDevice* device_ = nullptr;
  std::shared_ptr<MemoryBlock> block_;
  VkMappedMemoryRange range_{};
  Owned<VkBuffer> buffer_;
};

// Buffers share blocks, since a device may allow only 4096 allocations. A block is freed with its
// last buffer. Images have their own memory, so bufferImageGranularity never applies.
class Memory {
 public:
  explicit Memory(const LogicalDevice& device) : device_(device) {}

  GpuBuffer NewBuffer(VkDeviceSize size, VkBufferUsageFlags usage, MemoryUse use);
  Owned<VkDeviceMemory> Back(VkImage image) const;

 private:
  std::uint32_t ChooseType(std::uint32_t allowed, MemoryUse use) const;
  Owned<VkDeviceMemory> Allocate(VkDeviceSize size, std::uint32_t type) const;

  const LogicalDevice& device_;
  std::map<std::uint32_t, std::shared_ptr<MemoryBlock>> open_blocks_;  // By memory type.
};

}  // namespace gnomon::vulkan
