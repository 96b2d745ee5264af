#include "drivers/d3d11/fixed_state.h"

#include "drivers/common/replayer.h"

namespace gnomon::d3d11 {
namespace {

ComPtr<ID3D11RasterizerState> NewRasterizer(const Gpu& gpu, const State& state) {
  auto description = dxgi::DescribeRasterizer<D3D11_RASTERIZER_DESC>(state);
  description.ScissorEnable = dxgi::ToBool(state.scissor_test);
  ComPtr<ID3D11RasterizerState> object;
  gpu.Check(gpu.device().CreateRasterizerState(&description, &object), "CreateRasterizerState");
  return object;
}

ComPtr<ID3D11DepthStencilState> NewDepthStencil(const Gpu& gpu, const State& state) {
  const auto description = dxgi::DescribeDepthStencil<D3D11_DEPTH_STENCIL_DESC>(state);
  ComPtr<ID3D11DepthStencilState> object;
  gpu.Check(gpu.device().CreateDepthStencilState(&description, &object), "CreateDepthStencilState");
  return object;
}

ComPtr<ID3D11BlendState> NewBlend(const Gpu& gpu, const dxgi::BlendKey& key) {
  const auto description = dxgi::DescribeBlend<D3D11_BLEND_DESC>(key);
  ComPtr<ID3D11BlendState> object;
  gpu.Check(gpu.device().CreateBlendState(&description, &object), "CreateBlendState");
  return object;
}

}  // namespace

void FixedState::Apply(const State& state, const Target& bound) {
  ApplyRasterizer(state);
  ApplyDepthStencil(state);
  ApplyBlend(state, bound);
  ApplyRects(state, bound);
}

void FixedState::ApplyRasterizer(const State& state) {
  if (auto* object = rasterizers_.Switch({dxgi::RasterizerKeyOf(state), state.scissor_test},
                                         [&] { return NewRasterizer(gpu_, state); })) {
    gpu_.context().RSSetState(object);
  }
}

void FixedState::ApplyDepthStencil(const State& state) {
  const auto* object = depth_stencils_.Switch(dxgi::DepthStencilKeyOf(state),
                                              [&] { return NewDepthStencil(gpu_, state); });
  if (Changes(stencil_reference_, state.stencil.front.reference) || object) {
    gpu_.context().OMSetDepthStencilState(depth_stencils_.bound(), stencil_reference_);
  }
}

void FixedState::ApplyBlend(const State& state, const Target& bound) {
  const dxgi::BlendKey key = dxgi::BlendKeyOf(state, bound);
  const auto* object = blends_.Switch(key, [&] { return NewBlend(gpu_, key); });
  if (Changes(sample_mask_, dxgi::SampleMaskOf(state, bound)) || object != nullptr) {
    gpu_.context().OMSetBlendState(blends_.bound(), nullptr, sample_mask_);
  }
}

void FixedState::ApplyRects(const State& state, const Target& bound) {
  if (const dxgi::ViewportKey key = dxgi::ViewportKeyOf(state, bound); Changes(viewport_, key)) {
    const auto viewport = dxgi::DescribeViewport<D3D11_VIEWPORT>(key);
    gpu_.context().RSSetViewports(1, &viewport);
  }
  if (Changes(scissor_, state.scissor)) {
    const D3D11_RECT scissor = dxgi::CornersOf(state.scissor);
    gpu_.context().RSSetScissorRects(1, &scissor);
  }
}

}  // namespace gnomon::d3d11
