#include "drivers/d3d11/surfaces.h"

#include <d3d11_1.h>

#include <variant>

#include "drivers/common/device.h"
#include "drivers/dxgi/transfers.h"
#include "reference/base/overloaded.h"

namespace gnomon::d3d11 {
namespace {

// A view has all of its surface's planes, so stencil adds no attachment of its own.
constexpr std::array kAttachedPlanes{Plane::kColor, Plane::kDepth};

void DeclineUnless(bool has_call, const char* why) {
  if (!has_call) throw Unsupported(std::string("Direct3D 11 ") + why);
}

bool HasAll(const Frame& frame, const SurfaceView& view, const Planes& planes) {
  return planes == SurfaceOf(frame, view.surface).planes();
}

bool IsWhole(const Frame& frame, const CopySurface& copy) {
  return dxgi::CopiesWholeLevels(frame, copy) && HasAll(frame, copy.from, copy.planes);
}

}  // namespace

// The limits are those of the calls' reference pages.
void RequireCallsFor(const Frame& frame) {
  constexpr const char* kOneDiscard = "discards depth and stencil only together";
  const auto check_copy = [&](const CopySurface& copy) {
    DeclineUnless(IsWhole(frame, copy) ||
                      (copy.planes.color && SurfaceOf(frame, copy.from.surface).samples == 1),
                  "copies depth, stencil or samples only as a whole level");
  };
  const Overloaded check{
      check_copy,
      [&](const UpdateSurface& update) {
        const Planes planes = update.texels.planes();
        DeclineUnless(planes.color || (update.rect() == BoundsOf(frame, update.to) &&
                                       HasAll(frame, update.to, planes)),
                      "uploads depth and stencil only as a whole level");
      },
      [&](const DiscardSurface& discard) {
        DeclineUnless(HasAll(frame, discard.view, discard.planes), kOneDiscard);
      },
      [&](const BeginPass& pass) {
        if (pass.color && pass.color->resolve)
          check_copy(dxgi::ResolveOf(frame, pass, Plane::kColor));
        if (!pass.depth || !pass.stencil) return;
        DeclineUnless(
            pass.depth->store == pass.stencil->store &&
                (pass.depth->load == LoadOp::kDiscard) == (pass.stencil->load == LoadOp::kDiscard),
            kOneDiscard);
      },
      [](const auto& /*no transfer*/) {}};
  for (const Command& command : frame.commands) std::visit(check, command);
}

Surfaces::Surfaces(const Gpu& gpu, const Frame& frame) : gpu_(gpu), frame_(frame) {
  const auto add = [&](SurfaceId id, const Texels& texels) {
    textures_.try_emplace(id, gpu_, SurfaceOf(frame, id), dxgi::IsFetched(frame, id), texels);
  };
  if (frame.target.window) {
    textures_.try_emplace(kTargetColor, gpu_, OpenWindow());
  } else {
    add(kTargetColor, {});
  }
  add(kTargetDepthStencil, {});
  for (int id = 0; id < std::ssize(frame.surfaces); ++id) {
    add(SurfaceId{id}, frame.surfaces[id].texels);
  }
}

void Surfaces::Load(const BeginPass& pass) {
  for (const Plane plane : kAttachedPlanes) {
    if (pass[plane] && pass[plane]->load == LoadOp::kDiscard) Discard(pass[plane]->view, pass.area);
  }
}

void Surfaces::Store(const BeginPass& pass) {
  if (pass.color && pass.color->resolve) Copy(dxgi::ResolveOf(frame_, pass, Plane::kColor));
  for (const Plane plane : kAttachedPlanes) {
    if (pass[plane] && pass[plane]->store == StoreOp::kDiscard) {
      Discard(pass[plane]->view, pass.area);
    }
  }
}

void Surfaces::Copy(const CopySurface& copy) {
  const SurfaceTexture& from = (*this)[copy.from];
  const SurfaceTexture& to = (*this)[copy.to];
  const auto box = dxgi::DescribeBox<D3D11_BOX>(copy.from_rect);
  for (int layer = 0; layer < copy.from.layers; ++layer) {
    const UINT source = from.SubresourceOf(copy.from, layer);
    const UINT target = to.SubresourceOf(copy.to, layer);
    if (copy.call == CopyCall::kResolve) {
      gpu_.context().ResolveSubresource(to.get(), target, from.get(), source, kColorFormat);
    } else {
      gpu_.context().CopySubresourceRegion(to.get(), target, copy.to_rect.x, copy.to_rect.y, 0,
                                           from.get(), source,
                                           IsWhole(frame_, copy) ? nullptr : &box);
    }
  }
}

void Surfaces::Discard(const SurfaceView& view, const std::optional<Rect>& area) {
  ComPtr<ID3D11DeviceContext1> context;
  gpu_.Check(gpu_.context().QueryInterface(IID_PPV_ARGS(&context)),
             "QueryInterface for ID3D11DeviceContext1");
  ID3D11View* discarded = nullptr;
  if (SurfaceOf(frame_, view.surface).kind == SurfaceKind::kColor) {
    discarded = (*this)[view].ColorView(view);
  } else {
    discarded = (*this)[view].DepthStencilView(view);
  }
  if (area) {
    const D3D11_RECT rect = dxgi::CornersOf(*area);
    context->DiscardView1(discarded, &rect, 1);
  } else {
    context->DiscardView(discarded);
  }
}

void Surfaces::Present() const {
  if (swap_chain_) gpu_.Check(swap_chain_->Present(/*SyncInterval=*/0, 0), "Present");
}

// Buffer 0 stays the back buffer through every Present.
ComPtr<ID3D11Texture2D> Surfaces::OpenWindow() {
  ComPtr<IDXGIFactory> factory;
  gpu_.Check(AdapterOf(gpu_.device())->GetParent(IID_PPV_ARGS(&factory)), "GetParent");
  DXGI_SWAP_CHAIN_DESC description{};
  description.BufferDesc.Width = frame_.target.width;
  description.BufferDesc.Height = frame_.target.height;
  description.BufferDesc.Format = kColorFormat;
  description.SampleDesc.Count = description.BufferCount = 1;
  description.BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT;
  description.OutputWindow = window_.emplace(frame_.target.width, frame_.target.height).handle();
  description.Windowed = TRUE;
  description.SwapEffect = DXGI_SWAP_EFFECT_DISCARD;
  gpu_.Check(factory->CreateSwapChain(&gpu_.device(), &description, &swap_chain_),
             "CreateSwapChain");
  ComPtr<ID3D11Texture2D> back_buffer;
  gpu_.Check(swap_chain_->GetBuffer(0, IID_PPV_ARGS(&back_buffer)), "GetBuffer");
  return back_buffer;
}

}  // namespace gnomon::d3d11
