#pragma once

#include <vector>

#include "drivers/vulkan/bindings.h"
#include "drivers/vulkan/commands.h"
#include "reference/frame/playback.h"

namespace gnomon::vulkan {

// A frame's buffers, and draws from them. Static ones are copied to the device's own memory, and
// the others stay mapped.
class Geometry {
 public:
  Geometry(const DeviceFunctions& vk, Memory& memory, Commands& commands, const Frame& frame);

  // The number of one more buffer, which holds kCoveringTriangle.
  BufferId covering_triangle() const { return static_cast<BufferId>(frame_.buffers.size()); }

  // Fills the buffers that can change.
  void Upload(const Playback& playback);

  void Update(const UpdateBuffer& update);
  void Submit(const Draw& draw, const State& state, Bindings& bindings);

 private:
  GpuBuffer NewStatic(std::span<const std::byte> bytes, VkBufferUsageFlags usage);
  void Rename(int buffer);

  const DeviceFunctions& vk_;
  Memory& memory_;
  Commands& commands_;
  const Frame& frame_;
  std::vector<GpuBuffer> buffers_;
};

}  // namespace gnomon::vulkan
