#include "drivers/d3d12/surfaces.h"

#include <algorithm>
#include <variant>

#include "drivers/common/device.h"
#include "drivers/dxgi/descriptions.h"
#include "drivers/dxgi/transfers.h"
#include "reference/base/overloaded.h"
#include "reference/frame/planes.h"

namespace gnomon::d3d12 {
namespace {

void DeclineUnless(bool has_call, const char* why) {
  if (!has_call) throw Unsupported(why);
}

// ResolveSubresource takes no more. The rest needs ResolveSubresourceRegion.
bool IsPlainResolve(const Frame& frame, const CopySurface& copy) {
  return copy.planes.color && dxgi::CopiesWholeLevels(frame, copy);
}

// A resolve of depth or stencil names a format of the plane alone, which only a typeless surface
// takes.
GpuImage::Role RoleOf(const Frame& frame, SurfaceId id) {
  const bool has_samples =
      frame.target.samples > 1 ||
      std::ranges::any_of(frame.surfaces, [](const Surface& each) { return each.samples > 1; });
  return has_samples || dxgi::IsFetched(frame, id) ? GpuImage::Role::kDrawnAndFetched
                                                   : GpuImage::Role::kDrawn;
}

}  // namespace

// The limits are those of the calls' reference pages, and of "Programmable Sample Positions".
void RequireCallsFor(const Frame& frame, const Features& features) {
  const auto check_copy = [&](const CopySurface& copy) {
    if (copy.call == CopyCall::kResolve) {
      DeclineUnless(features.resolves_regions || IsPlainResolve(frame, copy),
                    "the device resolves only whole levels");
      return;
    }
    DeclineUnless(dxgi::CopiesWholeLevels(frame, copy) ||
                      (copy.planes.color && SurfaceOf(frame, copy.from.surface).samples == 1),
                  "Direct3D 12 copies depth, stencil or samples only as a whole level");
  };
  const auto check_update = [&](const UpdateSurface& update) {
    DeclineUnless(update.texels.planes().color || update.rect() == BoundsOf(frame, update.to),
                  "Direct3D 12 uploads depth or stencil only as a whole level");
  };
  const auto check_pass = [&](const BeginPass& pass) {
    for (const Plane plane : ValuesOf<Plane>()) {
      if (!pass[plane] || !pass[plane]->resolve) continue;
      DeclineUnless(pass[plane]->resolve_mode != ResolveMode::kSampleZero,
                    "Direct3D 12 has no resolve to sample zero");
      check_copy(dxgi::ResolveOf(frame, pass, plane));
    }
  };
  const Overloaded check{check_copy, check_update, check_pass, [](const auto& /*no limit*/) {}};
  for (const Command& command : frame.commands) std::visit(check, command);
}

// The least depth or stencil is that of one sample, as ResolveMode::kAny asks.
D3D12_RESOLVE_MODE ResolveModeOf(ResolveMode mode, Plane plane) {
  if (plane == Plane::kColor || mode == ResolveMode::kAverage) return D3D12_RESOLVE_MODE_AVERAGE;
  return mode == ResolveMode::kMax ? D3D12_RESOLVE_MODE_MAX : D3D12_RESOLVE_MODE_MIN;
}

Surfaces::Surfaces(Gpu& gpu, IDXGIFactory2& factory, const Frame& frame)
    : gpu_(gpu), frame_(frame) {
  if (frame.target.window) swap_chain_.emplace(gpu, factory, frame.target.bounds());
  for (int number = kTargetDepthStencil; number < std::ssize(frame.surfaces); ++number) {
    const SurfaceId id{number};
    if (id == kTargetColor && swap_chain_) continue;
    GpuImage& image =
        images_.try_emplace(id, gpu, SurfaceOf(frame, id), RoleOf(frame, id)).first->second;
    if (id >= 0 && frame.surfaces[id].texels.planes() != Planes{})
      image.Update({.texels = frame.surfaces[id].texels});
  }
}

GpuImage& Surfaces::operator[](const SurfaceView& view) {
  return view.surface == kTargetColor && swap_chain_ ? swap_chain_->back_buffer()
                                                     : images_.at(view.surface);
}

void Surfaces::Load(const BeginPass& pass) {
  for (const Plane plane : ValuesOf<Plane>()) {
    if (!pass[plane] || pass[plane]->load != LoadOp::kDiscard) continue;
    (*this)[pass[plane]->view].Discard(pass[plane]->view, PlaneAlone(plane), pass.area);
  }
}

void Surfaces::Store(const BeginPass& pass) {
  for (const Plane plane : ValuesOf<Plane>()) {
    if (!pass[plane]) continue;
    const Attachment& attached = *pass[plane];
    if (attached.resolve) Resolve(dxgi::ResolveOf(frame_, pass, plane), attached.resolve_mode);
    if (attached.store == StoreOp::kDiscard)
      (*this)[attached.view].Discard(attached.view, PlaneAlone(plane), pass.area);
  }
}

void Surfaces::Copy(const CopySurface& copy) {
  if (copy.call == CopyCall::kResolve) {
    Resolve(copy, ResolveMode::kAny);
  } else {
    (*this)[copy.to].CopyFrom((*this)[copy.from], copy);
  }
}

void Surfaces::Present() {
  if (swap_chain_) {
    swap_chain_->Present();
  } else {
    gpu_.Finish();
  }
}

void Surfaces::Resolve(const CopySurface& copy, ResolveMode mode) {
  GpuImage& from = (*this)[copy.from];
  GpuImage& to = (*this)[copy.to];
  from.Use(copy.from, D3D12_RESOURCE_STATE_RESOLVE_SOURCE);
  to.Use(copy.to, D3D12_RESOURCE_STATE_RESOLVE_DEST);
  ForEachPlaneAndLayer(copy.planes, copy.from, [&](Plane plane, int layer) {
    const UINT source = from.SubresourceOf(copy.from, plane, layer);
    const UINT target = to.SubresourceOf(copy.to, plane, layer);
    const DXGI_FORMAT format = from.FetchedFormat(plane);
    if (IsPlainResolve(frame_, copy)) {
      gpu_.list().ResolveSubresource(to.get(), target, from.get(), source, format);
      return;
    }
    D3D12_RECT rect = dxgi::CornersOf(copy.from_rect);
    gpu_.Newer<ID3D12GraphicsCommandList1>(gpu_.list())
        ->ResolveSubresourceRegion(to.get(), target, copy.to_rect.x, copy.to_rect.y, from.get(),
                                   source, &rect, format, ResolveModeOf(mode, plane));
  });
}

}  // namespace gnomon::d3d12
