#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "drivers/d3d11/gpu.h"
#include "reference/frame/frame.h"

namespace gnomon::d3d11 {

// The rasterizer and the output merger.
class FixedState {
 public:
  explicit FixedState(const Gpu& gpu) : gpu_(gpu) {}

  // Sends what differs from the state before.
  void Apply(const State& state, const Target& bound);

 private:
  void ApplyRasterizer(const State& state);
  void ApplyDepthStencil(const State& state);
  void ApplyBlend(const State& state, const Target& bound);
  void ApplyRects(const State& state, const Target& bound);

  const Gpu& gpu_;
  ObjectCache<std::pair<dxgi::RasterizerKey, bool>, ID3D11RasterizerState> rasterizers_;
  ObjectCache<dxgi::DepthStencilKey, ID3D11DepthStencilState> depth_stencils_;
  ObjectCache<dxgi::BlendKey, ID3D11BlendState> blends_;
  std::uint32_t stencil_reference_ = 0;
  UINT sample_mask_ = D3D11_DEFAULT_SAMPLE_MASK;
  std::optional<dxgi::ViewportKey> viewport_;
  std::optional<Rect> scissor_;
};

}  // namespace gnomon::d3d11
