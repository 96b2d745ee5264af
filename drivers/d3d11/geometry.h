#pragma once

#include <tuple>
#include <vector>

#include "drivers/d3d11/gpu.h"
#include "reference/frame/playback.h"

namespace gnomon::d3d11 {

// A frame's vertex and index buffers, and the draws from them.
class Geometry {
 public:
  Geometry(const Gpu& gpu, const Frame& frame);

  // The vertex buffer, after those of the frame, that holds kCoveringTriangle.
  BufferId covering_triangle() const { return static_cast<BufferId>(frame_.buffers.size()); }

  // Gives every dynamic buffer the contents that it has in the playback.
  void Upload(const Playback& playback) const;

  void Update(const UpdateBuffer& update) const;

  // Binds the draw's buffers, where they are not already, and draws.
  void Submit(const Draw& draw, const State& state);

 private:
  const Gpu& gpu_;
  const Frame& frame_;
  std::vector<ComPtr<ID3D11Buffer>> buffers_;
  std::tuple<ID3D11Buffer*, UINT, UINT> bound_vertices_;  // With the stride and the offset.
  ID3D11Buffer* bound_indices_ = nullptr;
};

}  // namespace gnomon::d3d11
