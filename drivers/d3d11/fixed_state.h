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
  FixedState(const Gpu& gpu, const Target& target) : gpu_(gpu), target_(target) {}

  // Sends what differs from the state before.
  void Apply(const State& state);

 private:
  using RasterizerKey = std::tuple<CullMode, Winding, bool, bool, int, float>;
  using FaceKey = std::tuple<StencilOp, StencilOp, StencilOp, Compare>;
  using DepthStencilKey =
      std::tuple<bool, bool, Compare, bool, std::uint8_t, std::uint8_t, FaceKey, FaceKey>;
  using BlendKey = std::tuple<Blend, ColorMask>;

  void ApplyRasterizer(const State& state);
  void ApplyDepthStencil(const DepthState& depth, const StencilState& stencil);
  void ApplyBlend(const State& state);
  void ApplyRects(const State& state);

  const Gpu& gpu_;
  Target target_;
  ObjectCache<RasterizerKey, ID3D11RasterizerState> rasterizers_;
  ObjectCache<DepthStencilKey, ID3D11DepthStencilState> depth_stencils_;
  ObjectCache<BlendKey, ID3D11BlendState> blends_;
  std::uint32_t stencil_reference_ = 0;
  std::optional<std::tuple<Rect, float, float>> viewport_;
  std::optional<Rect> scissor_;
};

}  // namespace gnomon::d3d11
