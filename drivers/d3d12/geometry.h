#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "drivers/d3d12/gpu.h"
#include "reference/frame/playback.h"

namespace gnomon::d3d12 {

// A frame's vertex and index buffers, and the draws from them. Dynamic ones are in the upload heap.
class Geometry {
 public:
  Geometry(Gpu& gpu, const Frame& frame);

  // The vertex buffer, after those of the frame, that holds kCoveringTriangle.
  BufferId covering_triangle() const { return static_cast<BufferId>(frame_.buffers.size()); }

  // Gives every dynamic buffer the contents that it has in the playback.
  void Upload(const Playback& playback);

  void Update(const UpdateBuffer& update);

  // Binds the draw's buffers, where they are not already, and draws.
  void Submit(const Draw& draw, const State& state);

 private:
  struct GpuBuffer {
    ComPtr<ID3D12Resource> resource{};
    UINT size = 0;
  };

  // What the list has been told.
  struct Sent {
    UINT64 list = 0;
    std::tuple<D3D12_GPU_VIRTUAL_ADDRESS, UINT> vertices{};  // With the stride.
    D3D12_GPU_VIRTUAL_ADDRESS indices = 0;
  };

  GpuBuffer NewStatic(std::span<const std::byte> bytes, D3D12_RESOURCE_STATES state);
  void Renew(GpuBuffer& buffer);

  Gpu& gpu_;
  const Frame& frame_;
  std::vector<GpuBuffer> buffers_;
  Sent sent_;
};

}  // namespace gnomon::d3d12
