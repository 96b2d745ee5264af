#include "drivers/d3d12/render_pass.h"

#include <algorithm>

#include "drivers/dxgi/descriptions.h"

namespace gnomon::d3d12 {
namespace {

D3D12_RENDER_PASS_BEGINNING_ACCESS BeginningOf(Surfaces& surfaces, const BeginPass& pass,
                                               Plane plane) {
  D3D12_RENDER_PASS_BEGINNING_ACCESS access{};
  access.Type = D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_NO_ACCESS;
  if (!pass[plane]) return access;
  switch (pass[plane]->load) {
    case LoadOp::kLoad: access.Type = D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_PRESERVE; break;
    case LoadOp::kClear: access.Type = D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_CLEAR; break;
    case LoadOp::kDiscard: access.Type = D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_DISCARD; break;
  }
  if (pass[plane]->load != LoadOp::kClear) return access;
  const DXGI_FORMAT format = surfaces[pass[plane]->view].attached_format();
  access.Clear.ClearValue = plane == Plane::kColor
                                ? CD3DX12_CLEAR_VALUE(format, pass.clear_color.data())
                                : CD3DX12_CLEAR_VALUE(format, pass.clear_depth, pass.clear_stencil);
  return access;
}

}  // namespace

bool CanBeRenderPass(const BeginPass& pass, const Features& features) {
  const auto resolves = [&](Plane plane) { return pass[plane] && pass[plane]->resolve; };
  return features.render_passes && !pass.area &&
         (features.resolves_regions || std::ranges::none_of(ValuesOf<Plane>(), resolves));
}

RenderPass::RenderPass(const Gpu& gpu, Surfaces& surfaces, Output& output, const BeginPass& pass)
    : list_(gpu.Newer<ID3D12GraphicsCommandList4>(gpu.list())) {
  output.BeginRenderPass({.cpuDescriptor = {},
                          .BeginningAccess = BeginningOf(surfaces, pass, Plane::kColor),
                          .EndingAccess = EndingOf(surfaces, pass, Plane::kColor)},
                         {.cpuDescriptor = {},
                          .DepthBeginningAccess = BeginningOf(surfaces, pass, Plane::kDepth),
                          .StencilBeginningAccess = BeginningOf(surfaces, pass, Plane::kStencil),
                          .DepthEndingAccess = EndingOf(surfaces, pass, Plane::kDepth),
                          .StencilEndingAccess = EndingOf(surfaces, pass, Plane::kStencil)});
}

// A resolve's source stays in its state, and its target must be in RESOLVE_DEST
// ("D3D12_RENDER_PASS_ENDING_ACCESS_RESOLVE"). With no multiview, a view has one layer.
D3D12_RENDER_PASS_ENDING_ACCESS RenderPass::EndingOf(Surfaces& surfaces, const BeginPass& pass,
                                                     Plane plane) {
  D3D12_RENDER_PASS_ENDING_ACCESS access{};
  access.Type = D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_NO_ACCESS;
  if (!pass[plane]) return access;
  const Attachment& attached = *pass[plane];
  const bool stores = attached.store == StoreOp::kStore;
  access.Type = stores ? D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE
                       : D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_DISCARD;
  if (!attached.resolve) return access;

  const GpuImage& from = surfaces[attached.view];
  GpuImage& to = surfaces[*attached.resolve];
  to.Use(*attached.resolve, D3D12_RESOURCE_STATE_RESOLVE_DEST);
  auto& resolved = resolved_[static_cast<int>(plane)];
  resolved = {.SrcSubresource = from.SubresourceOf(attached.view, plane),
              .DstSubresource = to.SubresourceOf(*attached.resolve, plane),
              .DstX = 0,
              .DstY = 0,
              .SrcRect = dxgi::CornersOf(from.shape().bounds())};
  access.Type = D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_RESOLVE;
  access.Resolve = {.pSrcResource = from.get(),
                    .pDstResource = to.get(),
                    .SubresourceCount = 1,
                    .pSubresourceParameters = &resolved,
                    .Format = from.FetchedFormat(plane),
                    .ResolveMode = ResolveModeOf(attached.resolve_mode, plane),
                    .PreserveResolveSource = dxgi::ToBool(stores)};
  return access;
}

}  // namespace gnomon::d3d12
