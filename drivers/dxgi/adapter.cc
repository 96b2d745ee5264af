#include "drivers/dxgi/adapter.h"

#include <fmt/format.h>

#include <stdexcept>

#include "drivers/common/device.h"
#include "drivers/common/device_names.h"
#include "drivers/windows/direct3d_identity.h"
#include "drivers/windows/graphics_library.h"
#include "drivers/windows/system.h"
#include "reference/base/input_error.h"

namespace gnomon::dxgi {
namespace {

// The factory comes from an adapter, and so from whichever dxgi.dll Direct3D works with.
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

HMODULE LoadDirect3d(const std::string& name) {
  if (windows::DllFolderHolds("dxgi.dll")) windows::LoadGraphicsLibrary("dxgi.dll");
  return windows::LoadGraphicsLibrary(name);
}

Adapter::Adapter(HMODULE direct3d, const std::string& name,
                 const std::function<ComPtr<IDXGIAdapter>(bool warp)>& find)
    : direct3d_(direct3d) {
  const bool warp = name == "warp";
  const std::optional<unsigned> number = DeviceNumber(name);
  if (!name.empty() && !warp && !number) {
    throw InputError(fmt::format("a Direct3D device is an adapter's number or warp, not {}", name));
  }
  adapter_ = find(warp);
  if (number) adapter_ = SiblingOf(*adapter_.Get(), *number);
  // Wine answers with its default adapter, or with none.
  if (warp && (get() == nullptr || !IsWarp(Description()))) {
    throw std::runtime_error(windows::SourceOf(direct3d) + " has no WARP");
  }
}

DeviceInfo Adapter::Identify(const std::optional<windows::VulkanLayer>& layer) const {
  return windows::IdentifyDirect3d(direct3d_, windows::Utf8(Description().Description),
                                   DriverVersion(), layer);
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

std::string FeatureLevelText(int level) {
  return fmt::format(", feature level {}_{}", level >> 12, level >> 8 & 15);
}

}  // namespace gnomon::dxgi
