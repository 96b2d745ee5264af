#include "drivers/d3d12/swap_chain.h"

namespace gnomon::d3d12 {

// Direct3D 12 has only the flip model, which needs two buffers.
SwapChain::SwapChain(Gpu& gpu, IDXGIFactory2& factory, const Rect& bounds)
    : gpu_(gpu), window_(bounds.width, bounds.height) {
  DXGI_SWAP_CHAIN_DESC1 description{};
  description.Width = bounds.width;
  description.Height = bounds.height;
  description.Format = dxgi::kColorFormat;
  description.SampleDesc = SamplesOf(1);
  description.BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT;
  description.BufferCount = 2;
  description.SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD;
  ComPtr<IDXGISwapChain1> chain;
  gpu.Check(factory.CreateSwapChainForHwnd(&gpu.queue(), window_.handle(), &description, nullptr,
                                           nullptr, &chain),
            "CreateSwapChainForHwnd");
  chain_ = gpu.Newer<IDXGISwapChain3>(*chain.Get());
  for (UINT i = 0; i < description.BufferCount; ++i) {
    ComPtr<ID3D12Resource> buffer;
    gpu.Check(chain_->GetBuffer(i, IID_PPV_ARGS(&buffer)), "GetBuffer");
    buffers_.emplace_back(gpu, bounds, buffer);
  }
}

void SwapChain::Present() {
  back_buffer().Use({}, D3D12_RESOURCE_STATE_PRESENT);
  gpu_.Finish();
  gpu_.Check(chain_->Present(/*SyncInterval=*/0, 0), "Present");
  gpu_.Finish();
}

}  // namespace gnomon::d3d12
