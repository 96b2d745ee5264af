#pragma once

#include <array>

#include "drivers/d3d12/output.h"
#include "drivers/d3d12/surfaces.h"

namespace gnomon::d3d12 {

// A render pass has no area, and resolves as ResolveSubresourceRegion does.
bool CanBeRenderPass(const BeginPass& pass, const Features& features);

// One that has begun. Until it ends, the list takes no clear, copy, discard or other binding.
// Sections are those of Microsoft's "D3D12 Render Passes".
class RenderPass {
 public:
  // The output has the pass's attachments.
  RenderPass(const Gpu& gpu, Surfaces& surfaces, Output& output, const BeginPass& pass);
  RenderPass(const RenderPass&) = delete;
  RenderPass& operator=(const RenderPass&) = delete;

  void End() const { list_->EndRenderPass(); }

 private:
  D3D12_RENDER_PASS_ENDING_ACCESS EndingOf(Surfaces& surfaces, const BeginPass& pass, Plane plane);

  ComPtr<ID3D12GraphicsCommandList4> list_;
  // For each plane. The list may read them as late as the pass's end.
  std::array<D3D12_RENDER_PASS_ENDING_ACCESS_RESOLVE_SUBRESOURCE_PARAMETERS, 3> resolved_{};
};

}  // namespace gnomon::d3d12
