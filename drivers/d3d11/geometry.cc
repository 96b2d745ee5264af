#include "drivers/d3d11/geometry.h"

#include "drivers/common/replayer.h"

namespace gnomon::d3d11 {

Geometry::Geometry(const Gpu& gpu, const Frame& frame) : gpu_(gpu), frame_(frame) {
  for (const auto& [data, usage] : frame.buffers) {
    const bool vertices = std::holds_alternative<std::vector<float>>(data);
    const std::span<const std::byte> bytes = BytesOf(data);
    buffers_.push_back(gpu_.NewBuffer(vertices ? D3D11_BIND_VERTEX_BUFFER : D3D11_BIND_INDEX_BUFFER,
                                      bytes.size(),
                                      usage == BufferUsage::kStatic ? bytes.data() : nullptr));
  }
  buffers_.push_back(gpu_.NewBuffer(D3D11_BIND_VERTEX_BUFFER, sizeof(kCoveringTriangle),
                                    kCoveringTriangle.data()));
  gpu_.context().IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
}

void Geometry::Upload(const Playback& playback) const {
  for (int i = 0; std::cmp_less(i, frame_.buffers.size()); ++i) {
    if (frame_.buffers[i].usage == BufferUsage::kStatic) continue;
    gpu_.Write(*buffers_[i].Get(), D3D11_MAP_WRITE_DISCARD, 0, BytesOf(playback.buffer(i)));
  }
}

void Geometry::Update(const UpdateBuffer& update) const {
  const bool discards = update.mode == UpdateMode::kDiscard;
  gpu_.Write(*buffers_[update.buffer].Get(),
             discards ? D3D11_MAP_WRITE_DISCARD : D3D11_MAP_WRITE_NO_OVERWRITE,
             update.offset * ElementSize(update.data), BytesOf(update.data));
}

void Geometry::Submit(const Draw& draw, const State& state) {
  ID3D11DeviceContext& context = gpu_.context();
  ID3D11Buffer* vertices = buffers_[state.vertex_buffer].Get();
  const UINT stride = state.layout.stride * sizeof(float);
  const UINT offset = draw.vertex_offset * sizeof(float);
  if (Changes(bound_vertices_, std::tuple(vertices, stride, offset))) {
    context.IASetVertexBuffers(0, 1, &vertices, &stride, &offset);
  }
  if (!state.index_buffer) {
    context.Draw(draw.count, draw.base_vertex + draw.first);
    return;
  }
  if (Changes(bound_indices_, buffers_[*state.index_buffer].Get())) {
    const bool narrow = ElementSize(frame_.buffers[*state.index_buffer].data) == 2;
    context.IASetIndexBuffer(bound_indices_, narrow ? DXGI_FORMAT_R16_UINT : DXGI_FORMAT_R32_UINT,
                             0);
  }
  context.DrawIndexed(draw.count, draw.first, static_cast<INT>(draw.base_vertex));
}

}  // namespace gnomon::d3d11
