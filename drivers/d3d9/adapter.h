#pragma once

#include <optional>
#include <string>

#include "drivers/d3d9/api.h"
#include "drivers/protocol/device_info.h"
#include "drivers/windows/vulkan_layers.h"

namespace gnomon::d3d9 {

// A display adapter that can replay frames, and what its caps say.
class Adapter {
 public:
  // `name` is its number, or empty for the primary one. Throws the reason if it is unfit.
  explicit Adapter(const std::string& name);

  // All but the sub-pixel bits, which no cap gives.
  DeviceInfo Describe() const;

  // Those of the Vulkan device, under DXVK.
  std::optional<int> StatedSubpixelBits() const;

  D3DDISPLAYMODE DisplayMode() const;
  ComPtr<IDevice> NewDevice(D3DPRESENT_PARAMETERS parameters) const;

  const Caps& caps() const { return caps_; }

  // On a board without vertex shaders, Direct3D itself runs them.
  bool ShadesVerticesInSoftware() const;

 private:
  bool HasFormat(DWORD usage, D3DFORMAT format) const;
  bool HasDepthFormat(DepthFormat format) const;

  HMODULE library_;
  ComPtr<IDirect3d> direct3d_;
  UINT number_ = D3DADAPTER_DEFAULT;
  Caps caps_;
  std::optional<windows::VulkanLayer> dxvk_;
};

}  // namespace gnomon::d3d9
