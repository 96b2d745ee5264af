#pragma once

#include <map>
#include <optional>

#include "drivers/d3d12/swap_chain.h"
#include "reference/frame/frame.h"

namespace gnomon::d3d12 {

// Throws Unsupported if the frame has a transfer that the device has no call for.
void RequireCallsFor(const Frame& frame, const Features& features);

// For a mode that RequireCallsFor has let pass.
D3D12_RESOLVE_MODE ResolveModeOf(ResolveMode mode, Plane plane);

// A frame's surfaces, and the transfers between them. The frame has passed RequireCallsFor.
class Surfaces {
 public:
  Surfaces(Gpu& gpu, IDXGIFactory2& factory, const Frame& frame);

  GpuImage& operator[](const SurfaceView& view);

  // What a pass that is no render pass does before and after its draws, apart from clearing.
  void Load(const BeginPass& pass);
  void Store(const BeginPass& pass);

  void Copy(const CopySurface& copy);

  // Finishes the GPU's work, which is all that it does off screen.
  void Present();

 private:
  void Resolve(const CopySurface& copy, ResolveMode mode);

  Gpu& gpu_;
  const Frame& frame_;
  std::optional<SwapChain> swap_chain_;
  std::map<SurfaceId, GpuImage> images_;
};

}  // namespace gnomon::d3d12
