#include "drivers/vulkan/geometry.h"

#include <utility>

#include "drivers/common/bit_planes.h"

namespace gnomon::vulkan {
namespace {

std::size_t ElementSize(const BufferData& data) {
  return BytesOf(data).size() / ElementCount(data);
}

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
  // The offsets of an empty draw may be anything, and Vulkan forbids some.
  const Draw sent = draw.count == 0 ? Draw{} : draw;
  bindings.SetVertices(buffers_[state.vertex_buffer].handle(), sent.vertex_offset * sizeof(float));
  if (!state.index_buffer) {
    vk_.CmdDraw(commands_.Recording(), sent.count, 1, sent.base_vertex + sent.first, 0);
    return;
  }
  const bool narrow = ElementSize(frame_.buffers[*state.index_buffer].data) == 2;
  bindings.SetIndices(buffers_[*state.index_buffer].handle(),
                      narrow ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
  vk_.CmdDrawIndexed(commands_.Recording(), sent.count, 1, sent.first,
                     static_cast<std::int32_t>(sent.base_vertex), 0);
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
