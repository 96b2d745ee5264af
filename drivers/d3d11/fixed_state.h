#pragma once

#include <cstdint>
#include <optional>
#include <tuple>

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
  using RasterizerKey = std::tuple<CullMode, Winding, bool, bool, int, float>;
  using FaceKey = std::tuple<StencilOp, StencilOp, StencilOp, Compare>;
  using DepthStencilKey =
      std::tuple<bool, bool, Compare, bool, std::uint8_t, std::uint8_t, FaceKey, FaceKey>;
  using BlendKey = std::tuple<Blend, ColorMask, bool>;

  void ApplyRasterizer(const State& state);
  void ApplyDepthStencil(const DepthState& depth, const StencilState& stencil);
  void ApplyBlend(const State& state, bool multisampled);
  void ApplyRects(const State& state, const Target& bound);

  const Gpu& gpu_;
  ObjectCache<RasterizerKey, ID3D11RasterizerState> rasterizers_;
  ObjectCache<DepthStencilKey, ID3D11DepthStencilState> depth_stencils_;
  ObjectCache<BlendKey, ID3D11BlendState> blends_;
  std::uint32_t stencil_reference_ = 0;
  UINT sample_mask_ = D3D11_DEFAULT_SAMPLE_MASK;
  std::optional<std::tuple<Rect, float, float>> viewport_;
  std::optional<Rect> scissor_;
};

}  // namespace gnomon::d3d11
