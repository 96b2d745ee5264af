#include "drivers/d3d11/adapter.h"

#include <array>

#include "drivers/windows/system.h"

namespace gnomon::d3d11 {

Adapter::Adapter(const std::string& name)
    : library_(dxgi::LoadDirect3d("d3d11.dll")),
      create_device_(windows::ExportOf<PFN_D3D11_CREATE_DEVICE>(library_, "D3D11CreateDevice")),
      adapter_(library_, name, [this](bool warp) {
        return AdapterFor(warp ? D3D_DRIVER_TYPE_WARP : D3D_DRIVER_TYPE_HARDWARE);
      }) {}

ComPtr<ID3D11Device> Adapter::NewDevice() const {
  constexpr std::array kLevels{D3D_FEATURE_LEVEL_11_0, D3D_FEATURE_LEVEL_10_1,
                               D3D_FEATURE_LEVEL_10_0};
  ComPtr<ID3D11Device> device;
  const auto create = [&](UINT flags) {
    return create_device_(adapter_.get(), D3D_DRIVER_TYPE_UNKNOWN, nullptr, flags, kLevels.data(),
                          kLevels.size(), D3D11_SDK_VERSION, &device, nullptr, nullptr);
  };
  if (FAILED(create(D3D11_CREATE_DEVICE_DEBUG))) {
    windows::Check(create(0), "D3D11CreateDevice for feature level 10_0 or higher");
  }
  return device;
}

DeviceInfo Adapter::Identify() const {
  return adapter_.Identify(windows::DxvkBehindDxgi(*adapter_.get()));
}

ComPtr<IDXGIAdapter> Adapter::AdapterFor(D3D_DRIVER_TYPE type) const {
  ComPtr<ID3D11Device> device;
  windows::Check(create_device_(nullptr, type, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION, &device,
                                nullptr, nullptr),
                 "D3D11CreateDevice");
  return AdapterOf(*device.Get());
}

}  // namespace gnomon::d3d11
