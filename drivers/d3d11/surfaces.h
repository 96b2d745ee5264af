#pragma once

#include <dxgi.h>

#include <map>
#include <optional>

#include "drivers/d3d11/surface_texture.h"
#include "drivers/windows/system.h"
#include "reference/frame/frame.h"

namespace gnomon::d3d11 {

// Throws Unsupported if the frame has a transfer that Direct3D has no call for.
void RequireCallsFor(const Frame& frame);

// A frame's surfaces, and the transfers between them. The frame has passed RequireCallsFor.
class Surfaces {
 public:
  Surfaces(const Gpu& gpu, const Frame& frame);

  SurfaceTexture& operator[](const SurfaceView& view) { return textures_.at(view.surface); }

  // What a pass does before and after its draws, apart from clearing.
  void Load(const BeginPass& pass);
  void Store(const BeginPass& pass);

  void Copy(const CopySurface& copy);
  void Discard(const SurfaceView& view, const std::optional<Rect>& area = {});

  // Does nothing off screen.
  void Present() const;

 private:
  ComPtr<ID3D11Texture2D> OpenWindow();

  const Gpu& gpu_;
  const Frame& frame_;
  std::optional<windows::Window> window_;
  ComPtr<IDXGISwapChain> swap_chain_;
  std::map<SurfaceId, SurfaceTexture> textures_;
};

}  // namespace gnomon::d3d11
