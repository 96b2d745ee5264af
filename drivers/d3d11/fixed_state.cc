#include "drivers/d3d11/fixed_state.h"

#include <array>

#include "drivers/common/replayer.h"
#include "reference/frame/api_rules.h"

namespace gnomon::d3d11 {
namespace {

// Direct3D has these three in the same order, from 1.
D3D11_COMPARISON_FUNC ToD3d(Compare compare) {
  return static_cast<D3D11_COMPARISON_FUNC>(D3D11_COMPARISON_NEVER + static_cast<int>(compare));
}

D3D11_STENCIL_OP ToD3d(StencilOp op) {
  return static_cast<D3D11_STENCIL_OP>(D3D11_STENCIL_OP_KEEP + static_cast<int>(op));
}

D3D11_CULL_MODE ToD3d(CullMode cull) {
  return static_cast<D3D11_CULL_MODE>(D3D11_CULL_NONE + static_cast<int>(cull));
}

D3D11_DEPTH_STENCILOP_DESC ToD3d(const StencilFace& face) {
  return {.StencilFailOp = ToD3d(face.on_stencil_fail),
          .StencilDepthFailOp = ToD3d(face.on_depth_fail),
          .StencilPassOp = ToD3d(face.on_pass),
          .StencilFunc = ToD3d(face.compare)};
}

BOOL ToD3d(bool value) { return value ? TRUE : FALSE; }

auto KeyOf(const StencilFace& face) {
  return std::tuple(face.on_stencil_fail, face.on_depth_fail, face.on_pass, face.compare);
}

// There is no two-sided switch.
const StencilFace& BackOf(const StencilState& stencil) {
  return stencil.two_sided ? stencil.back : stencil.front;
}

// Of the source and the target. Alpha may not name a colour, so its source has a factor of its own.
std::array<D3D11_BLEND, 3> FactorsOf(Blend blend) {
  if (blend == Blend::kAdd) return {D3D11_BLEND_ONE, D3D11_BLEND_ONE, D3D11_BLEND_ONE};
  if (blend == Blend::kAlpha) {
    return {D3D11_BLEND_SRC_ALPHA, D3D11_BLEND_INV_SRC_ALPHA, D3D11_BLEND_SRC_ALPHA};
  }
  if (blend == Blend::kMultiply) {
    return {D3D11_BLEND_DEST_COLOR, D3D11_BLEND_ZERO, D3D11_BLEND_DEST_ALPHA};
  }
  return {D3D11_BLEND_ONE, D3D11_BLEND_ZERO, D3D11_BLEND_ONE};
}

ComPtr<ID3D11RasterizerState> NewRasterizer(const Gpu& gpu, const State& state) {
  const D3D11_RASTERIZER_DESC description{
      .FillMode = D3D11_FILL_SOLID,
      .CullMode = ToD3d(state.cull),
      .FrontCounterClockwise = ToD3d(state.front_face == Winding::kCounterClockwise),
      .DepthBias = state.depth.bias_constant,
      .DepthBiasClamp = 0,
      .SlopeScaledDepthBias = state.depth.bias_slope,
      .DepthClipEnable = ToD3d(!state.depth.clamp),
      .ScissorEnable = ToD3d(state.scissor_test),
      .MultisampleEnable = FALSE,
      .AntialiasedLineEnable = FALSE};
  ComPtr<ID3D11RasterizerState> object;
  gpu.Check(gpu.device().CreateRasterizerState(&description, &object), "CreateRasterizerState");
  return object;
}

ComPtr<ID3D11DepthStencilState> NewDepthStencil(const Gpu& gpu, const DepthState& depth,
                                                const StencilState& stencil) {
  const D3D11_DEPTH_STENCIL_DESC description{
      .DepthEnable = ToD3d(depth.test),
      .DepthWriteMask = depth.write ? D3D11_DEPTH_WRITE_MASK_ALL : D3D11_DEPTH_WRITE_MASK_ZERO,
      .DepthFunc = ToD3d(depth.compare),
      .StencilEnable = ToD3d(stencil.test),
      .StencilReadMask = stencil.front.read_mask,
      .StencilWriteMask = stencil.front.write_mask,
      .FrontFace = ToD3d(stencil.front),
      .BackFace = ToD3d(BackOf(stencil))};
  ComPtr<ID3D11DepthStencilState> object;
  gpu.Check(gpu.device().CreateDepthStencilState(&description, &object), "CreateDepthStencilState");
  return object;
}

ComPtr<ID3D11BlendState> NewBlend(const Gpu& gpu, const State& state, bool alpha_to_coverage) {
  const auto [source, target, source_alpha] = FactorsOf(state.blend);
  const D3D11_RENDER_TARGET_BLEND_DESC each{
      .BlendEnable = ToD3d(state.blend != Blend::kOff),
      .SrcBlend = source,
      .DestBlend = target,
      .BlendOp = D3D11_BLEND_OP_ADD,
      .SrcBlendAlpha = source_alpha,
      .DestBlendAlpha = target,
      .BlendOpAlpha = D3D11_BLEND_OP_ADD,
      .RenderTargetWriteMask = static_cast<UINT8>(state.color_mask)};
  const D3D11_BLEND_DESC description{
      .AlphaToCoverageEnable = ToD3d(alpha_to_coverage),
      .IndependentBlendEnable = FALSE,
      .RenderTarget = {each, each, each, each, each, each, each, each}};
  ComPtr<ID3D11BlendState> object;
  gpu.Check(gpu.device().CreateBlendState(&description, &object), "CreateBlendState");
  return object;
}

}  // namespace

void FixedState::Apply(const State& state, const Target& bound) {
  ApplyRasterizer(state);
  ApplyDepthStencil(state.depth, state.stencil);
  ApplyBlend(state, bound.samples > 1);
  ApplyRects(state, bound);
}

void FixedState::ApplyRasterizer(const State& state) {
  const RasterizerKey key{state.cull,        state.front_face,          state.scissor_test,
                          state.depth.clamp, state.depth.bias_constant, state.depth.bias_slope};
  if (auto* object = rasterizers_.Switch(key, [&] { return NewRasterizer(gpu_, state); })) {
    gpu_.context().RSSetState(object);
  }
}

void FixedState::ApplyDepthStencil(const DepthState& depth, const StencilState& stencil) {
  const StencilFace& front = stencil.front;
  const DepthStencilKey key{depth.test,   depth.write,           depth.compare,
                            stencil.test, front.read_mask,       front.write_mask,
                            KeyOf(front), KeyOf(BackOf(stencil))};
  const auto* object =
      depth_stencils_.Switch(key, [&] { return NewDepthStencil(gpu_, depth, stencil); });
  if (Changes(stencil_reference_, front.reference) || object) {
    gpu_.context().OMSetDepthStencilState(depth_stencils_.bound(), front.reference);
  }
}

// Direct3D would apply both kinds of coverage to a single sample too (sections 17.17 and 17.18).
void FixedState::ApplyBlend(const State& state, bool multisampled) {
  const bool alpha_to_coverage = multisampled && state.alpha_to_coverage;
  const UINT mask = multisampled ? ~0xffU | state.sample_mask : D3D11_DEFAULT_SAMPLE_MASK;
  const auto* object = blends_.Switch({state.blend, state.color_mask, alpha_to_coverage},
                                      [&] { return NewBlend(gpu_, state, alpha_to_coverage); });
  if (Changes(sample_mask_, mask) || object) {
    gpu_.context().OMSetBlendState(blends_.bound(), nullptr, mask);
  }
}

void FixedState::ApplyRects(const State& state, const Target& bound) {
  const Rect rect = ViewportOf(state, bound);
  if (Changes(viewport_, std::tuple(rect, state.depth.range_min, state.depth.range_max))) {
    const D3D11_VIEWPORT viewport{.TopLeftX = static_cast<float>(rect.x),
                                  .TopLeftY = static_cast<float>(rect.y),
                                  .Width = static_cast<float>(rect.width),
                                  .Height = static_cast<float>(rect.height),
                                  .MinDepth = state.depth.range_min,
                                  .MaxDepth = state.depth.range_max};
    gpu_.context().RSSetViewports(1, &viewport);
  }
  if (Changes(scissor_, state.scissor)) {
    const D3D11_RECT scissor = CornersOf(state.scissor);
    gpu_.context().RSSetScissorRects(1, &scissor);
  }
}

}  // namespace gnomon::d3d11
