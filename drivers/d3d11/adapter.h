#pragma once

#include <dxgi.h>

#include <string>

#include "drivers/d3d11/gpu.h"
#include "drivers/protocol/device_info.h"

namespace gnomon::d3d11 {

// One adapter of the d3d11.dll in use.
class Adapter {
 public:
  // The name is an adapter's number, "warp", or empty for the default adapter.
  explicit Adapter(const std::string& name);

  // Of feature level 10_0 or higher, and with the debug layer where that is installed.
  ComPtr<ID3D11Device> NewDevice() const;

  // All but the profile.
  DeviceInfo Identify() const;

 private:
  std::string DriverVersion() const;
  DXGI_ADAPTER_DESC Description() const;
  ComPtr<IDXGIAdapter> AdapterFor(D3D_DRIVER_TYPE type) const;

  HMODULE library_;
  PFN_D3D11_CREATE_DEVICE create_device_;
  ComPtr<IDXGIAdapter> adapter_;
};

}  // namespace gnomon::d3d11
