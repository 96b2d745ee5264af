#pragma once

#include <string>

#include "drivers/d3d11/gpu.h"
#include "drivers/dxgi/adapter.h"

namespace gnomon::d3d11 {

// One adapter of the d3d11.dll in use.
class Adapter {
 public:
  explicit Adapter(const std::string& name);  // As dxgi::Adapter's.

  // Of feature level 10_0 or higher, and with the debug layer where that is installed.
  ComPtr<ID3D11Device> NewDevice() const;

  // All but the profile. No device may exist, as this would take Wine's OpenGL context from it.
  DeviceInfo Identify() const;

 private:
  ComPtr<IDXGIAdapter> AdapterFor(D3D_DRIVER_TYPE type) const;

  HMODULE library_;
  PFN_D3D11_CREATE_DEVICE create_device_;
  dxgi::Adapter adapter_;
};

}  // namespace gnomon::d3d11
