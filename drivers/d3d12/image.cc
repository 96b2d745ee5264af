#include "drivers/d3d12/image.h"

#include <utility>

#include "drivers/dxgi/descriptions.h"
#include "reference/frame/planes.h"

namespace gnomon::d3d12 {

GpuImage::GpuImage(Gpu& gpu, const Surface& shape, Role role, DXGI_FORMAT color_format)
    : gpu_(gpu), shape_(shape), role_(role), attached_format_(color_format) {
  description_ = CD3DX12_RESOURCE_DESC::Tex2D(color_format, shape.width, shape.height, shape.layers,
                                              shape.levels);
  description_.SampleDesc = SamplesOf(shape.samples);
  // An engine names its usual clear, which lets a device take its fast paths.
  D3D12_CLEAR_VALUE usual_clear{};
  if (!IsColor()) {
    shape_.depth_format = shape.depth_format.value_or(dxgi::kOwnDepthFormat);
    const dxgi::DepthFormats formats = dxgi::DxgiFormatsOf(*shape_.depth_format).value();
    attached_format_ = formats.attached;
    description_.Format = role == Role::kDrawn ? formats.attached : formats.typeless;
    description_.Flags = D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL;
    if (role == Role::kDrawn) description_.Flags |= D3D12_RESOURCE_FLAG_DENY_SHADER_RESOURCE;
    usual_clear.DepthStencil = {1, 0};
  } else if (role != Role::kSampled) {
    description_.Flags = D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET;
  }
  usual_clear.Format = attached_format_;
  const bool drawn = role != Role::kSampled;
  const D3D12_RESOURCE_STATES state = drawn ? WrittenState() : D3D12_RESOURCE_STATE_COPY_DEST;
  resource_ =
      gpu.NewResource(D3D12_HEAP_TYPE_DEFAULT, description_, state, drawn ? &usual_clear : nullptr);
  const std::size_t planes = shape_.planes().stencil ? 2 : 1;
  states_.assign(planes * shape.layers * shape.levels, state);
}

GpuImage::GpuImage(Gpu& gpu, const Rect& bounds, ComPtr<ID3D12Resource> buffer)
    : gpu_(gpu),
      shape_{bounds.width, bounds.height, SurfaceKind::kColor},
      resource_(std::move(buffer)),
      states_{D3D12_RESOURCE_STATE_PRESENT} {}

DXGI_FORMAT GpuImage::FetchedFormat(Plane plane) const {
  return IsColor() ? attached_format_ : dxgi::FetchedFormatOf(*shape_.depth_format, plane);
}

UINT GpuImage::SubresourceOf(const SurfaceView& view, Plane plane, int layer) const {
  return D3D12CalcSubresource(view.level, view.layer + layer, plane == Plane::kStencil ? 1 : 0,
                              shape_.levels, shape_.layers);
}

void GpuImage::UseAttached(const SurfaceView& view, const Planes& read_only) {
  Use(view, {read_only.depth ? ReadState() : WrittenState(),
             read_only.stencil ? ReadState() : WrittenState()});
}

// A plane that is attached is read-only and so in this state already, while the other may be
// written.
void GpuImage::UseFetched(const SurfaceView& view, Plane plane) {
  if (states_[SubresourceOf(view, plane)] != ReadState()) Use(view, ReadState());
}

void GpuImage::WriteAttachedView(D3D12_CPU_DESCRIPTOR_HANDLE to, const SurfaceView& view,
                                 const Planes& read_only) const {
  if (IsColor()) {
    auto description = dxgi::DescribeView<D3D12_RENDER_TARGET_VIEW_DESC>(
        D3D12_RTV_DIMENSION_TEXTURE2D, shape_.samples, shape_.layers, view);
    description.Format = attached_format_;
    gpu_.device().CreateRenderTargetView(get(), &description, to);
    return;
  }
  auto description = dxgi::DescribeView<D3D12_DEPTH_STENCIL_VIEW_DESC>(
      D3D12_DSV_DIMENSION_TEXTURE2D, shape_.samples, shape_.layers, view);
  description.Format = attached_format_;
  if (read_only.depth) description.Flags |= D3D12_DSV_FLAG_READ_ONLY_DEPTH;
  if (read_only.stencil) description.Flags |= D3D12_DSV_FLAG_READ_ONLY_STENCIL;
  gpu_.device().CreateDepthStencilView(get(), &description, to);
}

void GpuImage::WriteFetchedView(D3D12_CPU_DESCRIPTOR_HANDLE to, const SurfaceView& view,
                                Plane plane) const {
  auto description = dxgi::DescribeView<D3D12_SHADER_RESOURCE_VIEW_DESC>(
      D3D12_SRV_DIMENSION_TEXTURE2D, shape_.samples, shape_.layers, view);
  description.Format = FetchedFormat(plane);
  description.Shader4ComponentMapping = D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING;
  // With several samples the format alone names the plane.
  if (plane == Plane::kStencil && shape_.samples == 1) {
    (shape_.layers > 1 ? description.Texture2DArray.PlaneSlice : description.Texture2D.PlaneSlice) =
        1;
  }
  gpu_.device().CreateShaderResourceView(get(), &description, to);
}

void GpuImage::Discard(const SurfaceView& view, const Planes& planes,
                       const std::optional<Rect>& area) {
  UseAttached(view);
  const D3D12_RECT rect = dxgi::CornersOf(area.value_or(Rect{}));
  ForEachPlaneAndLayer(planes, view, [&](Plane plane, int layer) {
    const D3D12_DISCARD_REGION region{area ? 1U : 0U, area ? &rect : nullptr,
                                      SubresourceOf(view, plane, layer), 1};
    gpu_.list().DiscardResource(get(), &region);
  });
}

D3D12_RESOURCE_STATES GpuImage::WrittenState() const {
  return IsColor() ? D3D12_RESOURCE_STATE_RENDER_TARGET : D3D12_RESOURCE_STATE_DEPTH_WRITE;
}

D3D12_RESOURCE_STATES GpuImage::ReadState() const {
  if (IsColor()) return D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE;
  if (role_ == Role::kDrawn) return D3D12_RESOURCE_STATE_DEPTH_READ;
  return D3D12_RESOURCE_STATE_DEPTH_READ | D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE;
}

void GpuImage::Use(const SurfaceView& view, const std::array<D3D12_RESOURCE_STATES, 2>& of_planes) {
  std::vector<D3D12_RESOURCE_BARRIER> barriers;
  ForEachPlaneAndLayer(shape_.planes(), view, [&](Plane plane, int layer) {
    const UINT index = SubresourceOf(view, plane, layer);
    const D3D12_RESOURCE_STATES after = of_planes[plane == Plane::kStencil ? 1 : 0];
    const D3D12_RESOURCE_STATES before = std::exchange(states_[index], after);
    if (before != after)
      barriers.push_back(CD3DX12_RESOURCE_BARRIER::Transition(get(), before, after, index));
  });
  if (!barriers.empty()) gpu_.list().ResourceBarrier(barriers.size(), barriers.data());
}

}  // namespace gnomon::d3d12
