#pragma once

#include <optional>

#include "drivers/d3d12/image.h"
#include "reference/frame/frame.h"

namespace gnomon::d3d12 {

struct Attached {
  GpuImage* image = nullptr;
  SurfaceView view{};

  DXGI_FORMAT format() const {
    return image == nullptr ? DXGI_FORMAT_UNKNOWN : image->attached_format();
  }
};

// Where clears and draws go.
struct Attachments {
  Target bound{};
  Attached color{};
  Attached
      depth_stencil{};  // Every format here has depth, and stencil is never attached without it.
  Planes read_only{};
};

// The output merger's binding. A copy may take an attachment out of its state, and a new list has
// none bound, so that is put right before each use.
class Output {
 public:
  explicit Output(Gpu& gpu);

  const Attachments& attached() const { return attached_; }
  void Attach(const Attachments& attachments);

  // For a draw. Inside a render pass it records nothing.
  void Prepare();

  // Not inside a render pass. It takes no mask.
  void Erase(const Clear& clear);

  // Sets the descriptors. Until the next Attach, the render pass is the binding.
  void BeginRenderPass(D3D12_RENDER_PASS_RENDER_TARGET_DESC color,
                       D3D12_RENDER_PASS_DEPTH_STENCIL_DESC depth_stencil);

 private:
  void WriteViews();
  void UseImages();

  Gpu& gpu_;
  // A call copies what these hold, so one descriptor of each kind is enough.
  DescriptorHeap color_view_;
  DescriptorHeap depth_stencil_view_;
  Attachments attached_;
  UINT64 bound_in_list_ = 0;
};

}  // namespace gnomon::d3d12
