// DXVK makes up its driver's version, and often its adapter's name. Its interfaces for sharing
// Vulkan objects lead to the device that really draws.
#pragma once

#include <unknwn.h>

#include <optional>
#include <string>

namespace gnomon::windows {

struct DxvkDevice {
  std::string name{};
  std::string driver{};  // The Vulkan driver's name and version.
  bool software = false;
  int subpixel_bits = 0;
};

// These give none unless the object is DXVK's.
std::optional<DxvkDevice> DxvkBehindDirect3d9(IUnknown& direct3d, UINT adapter);
std::optional<DxvkDevice> DxvkBehindDxgi(IUnknown& adapter);

// Likewise for the d3d8.dll that has been started: DXVK's works through its d3d9.dll.
std::optional<DxvkDevice> DxvkBehindDirect3d8(UINT adapter);

}  // namespace gnomon::windows
