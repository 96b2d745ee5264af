#include "drivers/vulkan/geometry.h"

#include <utility>

#include "drivers/common/replayer.h"

namespace gnomon::vulkan {
namespace {

VkBufferUsageFlags UsageOf(const BufferData& data) {
  return std::holds_alternative<std::vector<float>>(data) ? VK_BUFFER_USAGE_VERTEX_BUFFER_BIT
                                                          : VK_BUFFER_USAGE_INDEX_BUFFER_BIT;
}

}  // namespace

Geometry::Geometry(const DeviceFunctions& vk, Memory& memory, Commands& commands,
                   const Frame& frame)
    : vk_(vk), memory_(memory), commands_(commands), frame_(frame) {
  for (const auto& [data, usage] : frame.buffers) {
    buffers_.push_back(usage == BufferUsage::kStatic ? NewStatic(BytesOf(data), UsageOf(data))
                                                     : GpuBuffer());
  }
  buffers_.push_back(
      NewStatic(std::as_bytes(std::span(kCoveringTriangle)), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT));
  commands_.AwaitCopies(VK_PIPELINE_STAGE_VERTEX_INPUT_BIT,
                        VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT | VK_ACCESS_INDEX_READ_BIT);
}

void Geometry::Upload(const Playback& playback) {
  for (int buffer = 0; std::cmp_less(buffer, frame_.buffers.size()); ++buffer) {
    if (frame_.buffers[buffer].usage == BufferUsage::kStatic) continue;
    Rename(buffer);
    buffers_[buffer].Write(0, BytesOf(playback.buffer(buffer)));
  }
}

void Geometry::Update(const UpdateBuffer& update) {
  if (update.mode == UpdateMode::kDiscard) Rename(update.buffer);
  buffers_[update.buffer].Write(update.offset * ElementSize(update.data), BytesOf(update.data));
}

void Geometry::Submit(const Draw& draw, const State& state, Bindings& bindings) {
  bindings.SetVertices(buffers_[state.vertex_buffer].handle(), draw.vertex_offset * sizeof(float),
                       BytesIn(state.layout.stride));
  if (!state.index_buffer) {
    vk_.CmdDraw(commands_.Recording(), draw.count, 1, draw.base_vertex + draw.first, 0);
    return;
  }
  const bool narrow = ElementSize(frame_.buffers[*state.index_buffer].data) == 2;
  bindings.SetIndices(buffers_[*state.index_buffer].handle(),
                      narrow ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
  vk_.CmdDrawIndexed(commands_.Recording(), draw.count, 1, draw.first,
                     static_cast<std::int32_t>(draw.base_vertex), 0);
}

GpuBuffer Geometry::NewStatic(std::span<const std::byte> bytes, VkBufferUsageFlags usage) {
  GpuBuffer buffer = memory_.NewBuffer(bytes.size(), usage | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                       MemoryUse::kDeviceOnly);
  const VkBufferCopy region{.size = bytes.size()};
  vk_.CmdCopyBuffer(commands_.Recording(), commands_.Stage(bytes), buffer.handle(), 1, &region);
  return buffer;
}

// The draws recorded so far have yet to run, and go on reading the old storage.
void Geometry::Rename(int buffer) {
  const BufferData& data = frame_.buffers[buffer].data;
  commands_.Retire(std::exchange(
      buffers_[buffer],
      memory_.NewBuffer(BytesOf(data).size(), UsageOf(data), MemoryUse::kHostWrites)));
}

}  // namespace gnomon::vulkan
