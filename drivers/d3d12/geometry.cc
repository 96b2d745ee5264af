#include "drivers/d3d12/geometry.h"

#include <utility>

#include "drivers/common/replayer.h"

namespace gnomon::d3d12 {

Geometry::Geometry(Gpu& gpu, const Frame& frame) : gpu_(gpu), frame_(frame) {
  constexpr D3D12_RESOURCE_STATES kVertices = D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER;
  for (const auto& [data, usage] : frame.buffers) {
    const bool vertices = std::holds_alternative<std::vector<float>>(data);
    const std::span<const std::byte> bytes = BytesOf(data);
    buffers_.push_back(
        usage == BufferUsage::kStatic
            ? NewStatic(bytes, vertices ? kVertices : D3D12_RESOURCE_STATE_INDEX_BUFFER)
            : GpuBuffer{.size = static_cast<UINT>(bytes.size())});
  }
  buffers_.push_back(NewStatic(std::as_bytes(std::span(kCoveringTriangle)), kVertices));
}

void Geometry::Upload(const Playback& playback) {
  for (int i = 0; std::cmp_less(i, frame_.buffers.size()); ++i) {
    if (frame_.buffers[i].usage == BufferUsage::kStatic) continue;
    Renew(buffers_[i]);
    gpu_.Write(*buffers_[i].resource.Get(), 0, BytesOf(playback.buffer(i)));
  }
}

void Geometry::Update(const UpdateBuffer& update) {
  GpuBuffer& buffer = buffers_[update.buffer];
  if (update.mode == UpdateMode::kDiscard) Renew(buffer);
  gpu_.Write(*buffer.resource.Get(), update.offset * ElementSize(update.data),
             BytesOf(update.data));
}

void Geometry::Submit(const Draw& draw, const State& state) {
  ID3D12GraphicsCommandList& list = gpu_.list();
  if (sent_.list != gpu_.list_number()) {
    sent_ = {.list = gpu_.list_number()};
    list.IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  }
  const GpuBuffer& vertices = buffers_[state.vertex_buffer];
  const UINT offset = draw.vertex_offset * sizeof(float);
  const D3D12_VERTEX_BUFFER_VIEW vertex_view{
      vertices.resource->GetGPUVirtualAddress() + offset, vertices.size - offset,
      static_cast<UINT>(state.layout.stride * sizeof(float))};
  if (Changes(sent_.vertices, std::tuple(vertex_view.BufferLocation, vertex_view.StrideInBytes))) {
    list.IASetVertexBuffers(0, 1, &vertex_view);
  }
  if (!state.index_buffer) {
    list.DrawInstanced(draw.count, 1, draw.base_vertex + draw.first, 0);
    return;
  }
  const GpuBuffer& indices = buffers_[*state.index_buffer];
  if (Changes(sent_.indices, indices.resource->GetGPUVirtualAddress())) {
    const bool narrow = ElementSize(frame_.buffers[*state.index_buffer].data) == 2;
    const D3D12_INDEX_BUFFER_VIEW view{sent_.indices, indices.size,
                                       narrow ? DXGI_FORMAT_R16_UINT : DXGI_FORMAT_R32_UINT};
    list.IASetIndexBuffer(&view);
  }
  list.DrawIndexedInstanced(draw.count, 1, draw.first, static_cast<INT>(draw.base_vertex), 0);
}

// A buffer returns to the common state when its list has run, and any use promotes it from there.
Geometry::GpuBuffer Geometry::NewStatic(std::span<const std::byte> bytes,
                                        D3D12_RESOURCE_STATES state) {
  const ComPtr<ID3D12Resource> buffer = gpu_.NewBuffer(D3D12_HEAP_TYPE_DEFAULT, bytes.size());
  const Staged staged = gpu_.Stage(bytes);
  gpu_.list().CopyBufferRegion(buffer.Get(), 0, staged.buffer, staged.offset, bytes.size());
  const auto barrier =
      CD3DX12_RESOURCE_BARRIER::Transition(buffer.Get(), D3D12_RESOURCE_STATE_COPY_DEST, state);
  gpu_.list().ResourceBarrier(1, &barrier);
  return {buffer, static_cast<UINT>(bytes.size())};
}

// The API has no discard, so the draws so far keep the old buffer.
void Geometry::Renew(GpuBuffer& buffer) {
  gpu_.Retire(std::exchange(buffer.resource, gpu_.NewBuffer(D3D12_HEAP_TYPE_UPLOAD, buffer.size)),
              buffer.size);
  gpu_.FinishIfLaden();
}

}  // namespace gnomon::d3d12
