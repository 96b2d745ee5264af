#pragma once

#include <dxgi.h>
#include <wrl/client.h>

#include <functional>
#include <optional>
#include <string>

#include "drivers/protocol/device_info.h"
#include "drivers/windows/vulkan_layers.h"

namespace gnomon::dxgi {

using Microsoft::WRL::ComPtr;

// A user's dxgi.dll is loaded first, so that whatever imports that name is bound to it.
HMODULE LoadDirect3d(const std::string& name);

// One adapter, as a Direct3D library sees it.
class Adapter {
 public:
  // The name is an adapter's number, "warp", or empty for the default adapter. `find` gives the
  // default one, or WARP.
  Adapter(HMODULE direct3d, const std::string& name,
          const std::function<ComPtr<IDXGIAdapter>(bool warp)>& find);

  IDXGIAdapter* get() const { return adapter_.Get(); }

  // All but the profile.
  DeviceInfo Identify(const std::optional<windows::VulkanLayer>& layer) const;

 private:
  std::string DriverVersion() const;
  DXGI_ADAPTER_DESC Description() const;

  HMODULE direct3d_;
  ComPtr<IDXGIAdapter> adapter_;
};

// To follow a driver's version. It takes a D3D_FEATURE_LEVEL.
std::string FeatureLevelText(int level);

}  // namespace gnomon::dxgi
