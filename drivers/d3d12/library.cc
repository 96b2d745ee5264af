#include "drivers/d3d12/library.h"

#include <array>
#include <stdexcept>

#include "drivers/windows/graphics_library.h"
#include "drivers/windows/system.h"

namespace gnomon::d3d12 {
namespace {

// vkd3d-proton's d3d12.dll asks for its core by name alone, and so gets the one that is loaded.
HMODULE LoadWithCore() {
  const HMODULE library = dxgi::LoadDirect3d("d3d12.dll");
  if (windows::DllFolderHolds("d3d12core.dll")) windows::LoadGraphicsLibrary("d3d12core.dll");
  return library;
}

// From the user's dxgi.dll if that has been loaded, and else from the system's.
ComPtr<IDXGIFactory4> NewFactory() {
  const HMODULE library = LoadLibraryA("dxgi.dll");
  if (library == nullptr) throw std::runtime_error("cannot load dxgi.dll");
  ComPtr<IDXGIFactory4> factory;
  windows::Check(windows::ExportOf<decltype(&CreateDXGIFactory1)>(
                     library, "CreateDXGIFactory1")(IID_PPV_ARGS(&factory)),
                 "CreateDXGIFactory1");
  return factory;
}

}  // namespace

Library::Library(const std::string& adapter)
    : library_(LoadWithCore()),
      factory_(NewFactory()),
      adapter_(library_, adapter, [this](bool warp) { return Find(warp); }) {
  const auto get =
      windows::ExportOf<PFN_D3D12_GET_DEBUG_INTERFACE>(library_, "D3D12GetDebugInterface");
  if (ComPtr<ID3D12Debug> debug; SUCCEEDED(get(IID_PPV_ARGS(&debug)))) debug->EnableDebugLayer();
}

ComPtr<ID3D12Device> Library::NewDevice() const {
  ComPtr<ID3D12Device> device;
  windows::Check(windows::ExportOf<PFN_D3D12_CREATE_DEVICE>(library_, "D3D12CreateDevice")(
                     adapter_.get(), D3D_FEATURE_LEVEL_11_0, IID_PPV_ARGS(&device)),
                 "D3D12CreateDevice");
  return device;
}

ComPtr<ID3DBlob> Library::Serialized(const D3D12_ROOT_SIGNATURE_DESC& signature) const {
  ComPtr<ID3DBlob> bytes;
  windows::Check(windows::ExportOf<PFN_D3D12_SERIALIZE_ROOT_SIGNATURE>(
                     library_, "D3D12SerializeRootSignature")(
                     &signature, D3D_ROOT_SIGNATURE_VERSION_1, &bytes, nullptr),
                 "D3D12SerializeRootSignature");
  return bytes;
}

DeviceInfo Library::Identify(ID3D12Device& device) const {
  constexpr std::array kLevels{D3D_FEATURE_LEVEL_11_0, D3D_FEATURE_LEVEL_11_1,
                               D3D_FEATURE_LEVEL_12_0, D3D_FEATURE_LEVEL_12_1};
  D3D12_FEATURE_DATA_FEATURE_LEVELS levels{kLevels.size(), kLevels.data(), kLevels.front()};
  windows::Check(device.CheckFeatureSupport(D3D12_FEATURE_FEATURE_LEVELS, &levels, sizeof levels),
                 "CheckFeatureSupport");
  DeviceInfo info = adapter_.Identify(windows::Vkd3dBehind(device));
  info.driver_version += dxgi::FeatureLevelText(levels.MaxSupportedFeatureLevel);
  return info;
}

ComPtr<IDXGIAdapter> Library::Find(bool warp) const {
  ComPtr<IDXGIAdapter> adapter;
  if (warp) {
    factory_->EnumWarpAdapter(IID_PPV_ARGS(&adapter));
  } else {
    windows::Check(factory_->EnumAdapters(0, &adapter), "EnumAdapters");
  }
  return adapter;
}

}  // namespace gnomon::d3d12
