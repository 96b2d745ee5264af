#pragma once

#include <string>

#include "drivers/d3d12/api.h"
#include "drivers/dxgi/adapter.h"

namespace gnomon::d3d12 {

// The d3d12.dll in use, and one of its adapters.
class Library {
 public:
  explicit Library(const std::string& adapter);  // As dxgi::Adapter's name.

  // With the debug layer where that is installed.
  ComPtr<ID3D12Device> NewDevice() const;

  ComPtr<ID3DBlob> Serialized(const D3D12_ROOT_SIGNATURE_DESC& signature) const;

  IDXGIFactory4& factory() const { return *factory_.Get(); }

  // All but the profile.
  DeviceInfo Identify(ID3D12Device& device) const;

 private:
  ComPtr<IDXGIAdapter> Find(bool warp) const;

  HMODULE library_;
  ComPtr<IDXGIFactory4> factory_;
  dxgi::Adapter adapter_;
};

}  // namespace gnomon::d3d12
