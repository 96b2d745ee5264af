#include "drivers/d3d12/output.h"

#include "drivers/common/replayer.h"
#include "drivers/dxgi/descriptions.h"

namespace gnomon::d3d12 {

Output::Output(Gpu& gpu)
    : gpu_(gpu),
      color_view_(gpu, D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1),
      depth_stencil_view_(gpu, D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 1) {}

void Output::Attach(const Attachments& attachments) {
  attached_ = attachments;
  bound_in_list_ = 0;
}

void Output::Prepare() {
  UseImages();
  if (!Changes(bound_in_list_, gpu_.list_number())) return;
  WriteViews();
  const D3D12_CPU_DESCRIPTOR_HANDLE color = color_view_.ForCpu();
  const D3D12_CPU_DESCRIPTOR_HANDLE depth_stencil = depth_stencil_view_.ForCpu();
  const bool has_color = attached_.color.image != nullptr;
  gpu_.list().OMSetRenderTargets(
      has_color ? 1 : 0, has_color ? &color : nullptr, FALSE,
      attached_.depth_stencil.image == nullptr ? nullptr : &depth_stencil);
}

// A clear uses no binding. It takes a view that can be written, even if one plane is read-only.
void Output::Erase(const Clear& clear) {
  const Rect rect = clear.rect.value_or(attached_.bound.bounds());
  if (rect.empty()) return;
  const D3D12_RECT corners = dxgi::CornersOf(rect);
  const UINT count = rect == attached_.bound.bounds() ? 0 : 1;
  const D3D12_RECT* rects = count == 0 ? nullptr : &corners;
  const auto view_of = [](const Attached& attached, const DescriptorHeap& heap) {
    attached.image->UseAttached(attached.view);
    attached.image->WriteAttachedView(heap.ForCpu(), attached.view);
    return heap.ForCpu();
  };
  if (clear.color) {
    gpu_.list().ClearRenderTargetView(view_of(attached_.color, color_view_), clear.color->data(),
                                      count, rects);
  }
  if (!clear.depth && !clear.stencil) return;
  D3D12_CLEAR_FLAGS planes = clear.depth ? D3D12_CLEAR_FLAG_DEPTH : D3D12_CLEAR_FLAG_STENCIL;
  if (clear.stencil) planes |= D3D12_CLEAR_FLAG_STENCIL;
  gpu_.list().ClearDepthStencilView(view_of(attached_.depth_stencil, depth_stencil_view_), planes,
                                    clear.depth.value_or(1), clear.stencil.value_or(0), count,
                                    rects);
}

void Output::BeginRenderPass(D3D12_RENDER_PASS_RENDER_TARGET_DESC color,
                             D3D12_RENDER_PASS_DEPTH_STENCIL_DESC depth_stencil) {
  UseImages();
  WriteViews();
  color.cpuDescriptor = color_view_.ForCpu();
  depth_stencil.cpuDescriptor = depth_stencil_view_.ForCpu();
  const unsigned flags = (attached_.read_only.depth ? kBindReadOnlyDepth : 0) |
                         (attached_.read_only.stencil ? kBindReadOnlyStencil : 0);
  const bool has_color = attached_.color.image != nullptr;
  gpu_.Newer<ID3D12GraphicsCommandList4>(gpu_.list())
      ->BeginRenderPass(has_color ? 1 : 0, has_color ? &color : nullptr,
                        attached_.depth_stencil.image == nullptr ? nullptr : &depth_stencil,
                        static_cast<D3D12_RENDER_PASS_FLAGS>(flags));
  bound_in_list_ = gpu_.list_number();
}

void Output::WriteViews() {
  const auto& [bound, color, depth_stencil, read_only] = attached_;
  if (color.image != nullptr) color.image->WriteAttachedView(color_view_.ForCpu(), color.view);
  if (depth_stencil.image != nullptr) {
    depth_stencil.image->WriteAttachedView(depth_stencil_view_.ForCpu(), depth_stencil.view,
                                           read_only);
  }
}

void Output::UseImages() {
  const auto& [bound, color, depth_stencil, read_only] = attached_;
  if (color.image != nullptr) color.image->UseAttached(color.view);
  if (depth_stencil.image != nullptr)
    depth_stencil.image->UseAttached(depth_stencil.view, read_only);
}

}  // namespace gnomon::d3d12
