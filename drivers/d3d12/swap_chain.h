#pragma once

#include <vector>

#include "drivers/d3d12/image.h"
#include "drivers/windows/system.h"

namespace gnomon::d3d12 {

// A window and its buffers.
class SwapChain {
 public:
  SwapChain(Gpu& gpu, IDXGIFactory2& factory, const Rect& bounds);

  GpuImage& back_buffer() { return buffers_[chain_->GetCurrentBackBufferIndex()]; }

  // Returns when it is done, with another back buffer.
  void Present();

 private:
  Gpu& gpu_;
  windows::Window window_;
  ComPtr<IDXGISwapChain3> chain_;
  std::vector<GpuImage> buffers_;
};

}  // namespace gnomon::d3d12
