// A Direct3D that draws with Vulkan makes up its driver's version, and often its adapter's name.
// Its calls for sharing Vulkan objects lead to the device that really draws.
#pragma once

#include <unknwn.h>

#include <optional>
#include <string>

namespace gnomon::windows {

struct VulkanLayer {
  std::string layer{};          // DXVK, vkd3d or vkd3d-proton.
  std::string layer_version{};  // Empty if no call gives it.
  std::string name{};           // The Vulkan device's.
  std::string driver{};         // The Vulkan driver's name and version.
  bool software = false;
  int subpixel_bits = 0;
};

// These give none unless the object is DXVK's.
std::optional<VulkanLayer> DxvkBehindDirect3d9(IUnknown& direct3d, UINT adapter);
std::optional<VulkanLayer> DxvkBehindDxgi(IUnknown& adapter);

// Likewise for the d3d8.dll that has been started: DXVK's works through its d3d9.dll.
std::optional<VulkanLayer> DxvkBehindDirect3d8(UINT adapter);

// None unless the ID3D12Device is vkd3d's or vkd3d-proton's.
std::optional<VulkanLayer> Vkd3dBehind(IUnknown& device);

}  // namespace gnomon::windows
