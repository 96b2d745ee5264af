#include "drivers/d3d11/adapter.h"

#include <fmt/format.h>

#include <array>
#include <stdexcept>

#include "drivers/common/device.h"
#include "drivers/common/device_names.h"
#include "drivers/windows/direct3d_identity.h"
#include "drivers/windows/graphics_library.h"
#include "drivers/windows/system.h"
#include "reference/base/input_error.h"

namespace gnomon::d3d11 {
namespace {

// A user's dxgi.dll is loaded first, so that whatever imports that name is bound to it.
HMODULE LoadDirect3d() {
  if (windows::DllFolderHolds("dxgi.dll")) windows::LoadGraphicsLibrary("dxgi.dll");
  return windows::LoadGraphicsLibrary("d3d11.dll");
}

// The factory comes from an adapter, and so from whichever dxgi.dll the d3d11.dll works with.
ComPtr<IDXGIAdapter> SiblingOf(IDXGIAdapter& known, UINT number) {
  ComPtr<IDXGIFactory> factory;
  windows::Check(known.GetParent(IID_PPV_ARGS(&factory)), "GetParent");
  for (UINT i = 0;; ++i) {
    ComPtr<IDXGIAdapter> adapter;
    const HRESULT result = factory->EnumAdapters(i, &adapter);
    if (result == DXGI_ERROR_NOT_FOUND) {
      throw Unsupported(
          fmt::format("there is no adapter {}: DXGI lists {}, numbered from 0", number, i));
    }
    windows::Check(result, "EnumAdapters");
    if (i == number) return adapter;
  }
}

// The numbers of the Microsoft Basic Render Driver, from Microsoft's DXGI overview.
bool IsWarp(const DXGI_ADAPTER_DESC& description) {
  return description.VendorId == 0x1414 && description.DeviceId == 0x8c;
}

}  // namespace

Adapter::Adapter(const std::string& name)
    : library_(LoadDirect3d()),
      create_device_(windows::ExportOf<PFN_D3D11_CREATE_DEVICE>(library_, "D3D11CreateDevice")) {
  if (name == "warp") {
    adapter_ = AdapterFor(D3D_DRIVER_TYPE_WARP);
    // Wine answers with its default adapter.
    if (!IsWarp(Description())) {
      const DeviceInfo info = Identify();
      throw std::runtime_error(
          fmt::format("{} has no WARP, and offers {} in its place", info.library, info.renderer));
    }
    return;
  }
  const std::optional<unsigned> number = DeviceNumber(name);
  if (!name.empty() && !number) {
    throw InputError(
        fmt::format("a Direct3D 11 device is an adapter's number or warp, not {}", name));
  }
  adapter_ = AdapterFor(D3D_DRIVER_TYPE_HARDWARE);
  if (number) adapter_ = SiblingOf(*adapter_.Get(), *number);
}

ComPtr<ID3D11Device> Adapter::NewDevice() const {
  constexpr std::array kLevels{D3D_FEATURE_LEVEL_11_0, D3D_FEATURE_LEVEL_10_1,
                               D3D_FEATURE_LEVEL_10_0};
  ComPtr<ID3D11Device> device;
  const auto create = [&](UINT flags) {
    return create_device_(adapter_.Get(), D3D_DRIVER_TYPE_UNKNOWN, nullptr, flags, kLevels.data(),
                          kLevels.size(), D3D11_SDK_VERSION, &device, nullptr, nullptr);
  };
  if (FAILED(create(D3D11_CREATE_DEVICE_DEBUG))) {
    windows::Check(create(0), "D3D11CreateDevice for feature level 10_0 or higher");
  }
  return device;
}

DeviceInfo Adapter::Identify() const {
  return windows::IdentifyDirect3d(library_, windows::Utf8(Description().Description),
                                   DriverVersion(), windows::DxvkBehindDxgi(*adapter_.Get()));
}

std::string Adapter::DriverVersion() const {
  LARGE_INTEGER version{};
  if (FAILED(adapter_->CheckInterfaceSupport(__uuidof(IDXGIDevice), &version))) return "unknown";
  return fmt::format("{}.{}.{}.{}", HIWORD(version.HighPart), LOWORD(version.HighPart),
                     HIWORD(version.LowPart), LOWORD(version.LowPart));
}

DXGI_ADAPTER_DESC Adapter::Description() const {
  DXGI_ADAPTER_DESC description{};
  windows::Check(adapter_->GetDesc(&description), "GetDesc");
  return description;
}

ComPtr<IDXGIAdapter> Adapter::AdapterFor(D3D_DRIVER_TYPE type) const {
  ComPtr<ID3D11Device> device;
  windows::Check(create_device_(nullptr, type, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION, &device,
                                nullptr, nullptr),
                 "D3D11CreateDevice");
  return AdapterOf(*device.Get());
}

}  // namespace gnomon::d3d11
