#include "drivers/windows/vulkan_layers.h"

#include <fmt/format.h>
#include <wrl/client.h>

#include <stdexcept>

#include "drivers/windows/system.h"
#include "drivers/windows/vulkan_properties.h"

namespace gnomon::windows {

// These are outside the unnamed namespace, where the compiler would conclude that nothing
// implements them.
// NOLINTBEGIN(misc-use-internal-linkage)
struct Direct3d9Interop : IUnknown {
  static constexpr GUID kId{
      0x3461a81b, 0xce41, 0x485b, {0xb6, 0xb5, 0xfc, 0xf0, 0x8b, 0xa6, 0xa6, 0xbd}};
  virtual void STDMETHODCALLTYPE GetInstanceHandle(void** instance) = 0;
  virtual void STDMETHODCALLTYPE GetPhysicalDeviceHandle(UINT adapter, void** device) = 0;
};

struct DxgiInterop : IUnknown {
  static constexpr GUID kId{
      0x3a6d8f2c, 0xb0e8, 0x4ab4, {0xb4, 0xdc, 0x4f, 0xd2, 0x48, 0x91, 0xbf, 0xa5}};
  virtual void STDMETHODCALLTYPE GetVulkanHandles(void** instance, void** device) = 0;
};

// vkd3d-proton's ID3D12DeviceExt.
struct Direct3d12Interop : IUnknown {
  static constexpr GUID kId{
      0x11ea7a1a, 0x0f6a, 0x49bf, {0xb6, 0x12, 0x3e, 0x30, 0xf8, 0xe2, 0x01, 0xdd}};
  virtual HRESULT STDMETHODCALLTYPE GetVulkanHandles(void** instance, void** physical_device,
                                                     void** device) = 0;
};
// NOLINTEND(misc-use-internal-linkage)

namespace {

using Microsoft::WRL::ComPtr;

template <class Interop>
ComPtr<Interop> InteropOf(IUnknown& object) {
  ComPtr<Interop> interop;
  object.QueryInterface(Interop::kId, reinterpret_cast<void**>(interop.GetAddressOf()));
  return interop;
}

// The handles belong to the library that the layer took, and each tries them in this order.
HMODULE VulkanLibrary() {
  for (const char* name : {"winevulkan.dll", "vulkan-1.dll"}) {
    if (const HMODULE library = GetModuleHandleA(name)) return library;
  }
  throw std::runtime_error("Direct3D has loaded neither winevulkan.dll nor vulkan-1.dll");
}

VulkanLayer Describe(const std::string& layer, void* instance, void* physical_device) {
  const auto address_of =
      ExportOf<Export(WINAPI*)(void*, const char*)>(VulkanLibrary(), "vkGetInstanceProcAddr");
  // An instance of Vulkan 1.0 has only the extension's name for it, and a later one may lack that.
  Export found = address_of(instance, "vkGetPhysicalDeviceProperties2KHR");
  if (found == nullptr) found = address_of(instance, "vkGetPhysicalDeviceProperties2");
  const auto get_properties = reinterpret_cast<void(WINAPI*)(void*, VulkanDevice*)>(found);
  if (get_properties == nullptr || physical_device == nullptr) {
    throw std::runtime_error(layer + "'s Vulkan device cannot be asked for its name");
  }
  VulkanDriver driver;
  VulkanDevice device{.next = &driver};
  get_properties(physical_device, &device);
  return {.layer = layer,
          .name = device.name.data(),
          .driver = fmt::format("{} {}", driver.name.data(), driver.info.data()),
          .software = device.type == VulkanDevice::kCpu,
          .subpixel_bits = static_cast<int>(device.subpixel_bits)};
}

}  // namespace

std::optional<VulkanLayer> DxvkBehindDirect3d9(IUnknown& direct3d, UINT adapter) {
  const auto interop = InteropOf<Direct3d9Interop>(direct3d);
  if (!interop) return std::nullopt;
  void* instance = nullptr;
  void* device = nullptr;
  interop->GetInstanceHandle(&instance);
  interop->GetPhysicalDeviceHandle(adapter, &device);
  return Describe("DXVK", instance, device);
}

std::optional<VulkanLayer> DxvkBehindDxgi(IUnknown& adapter) {
  const auto interop = InteropOf<DxgiInterop>(adapter);
  if (!interop) return std::nullopt;
  void* instance = nullptr;
  void* device = nullptr;
  interop->GetVulkanHandles(&instance, &device);
  return Describe("DXVK", instance, device);
}

std::optional<VulkanLayer> DxvkBehindDirect3d8(UINT adapter) {
  constexpr UINT kSdkVersion = 32;
  const HMODULE library = GetModuleHandleA("d3d9.dll");
  if (library == nullptr) return std::nullopt;
  ComPtr<IUnknown> direct3d;
  direct3d.Attach(ExportOf<IUnknown*(WINAPI*)(UINT)>(library, "Direct3DCreate9")(kSdkVersion));
  return direct3d ? DxvkBehindDirect3d9(*direct3d.Get(), adapter) : std::nullopt;
}

std::optional<VulkanLayer> Vkd3dBehind(IUnknown& device) {
  if (const auto interop = InteropOf<Direct3d12Interop>(device)) {
    void* instance = nullptr;
    void* physical_device = nullptr;
    void* logical_device = nullptr;
    Check(interop->GetVulkanHandles(&instance, &physical_device, &logical_device),
          "GetVulkanHandles");
    return Describe("vkd3d-proton", instance, physical_device);
  }
  // vkd3d has functions instead, in the library that holds the device's table of methods.
  const HMODULE library = LibraryHolding(*reinterpret_cast<const void* const*>(&device));
  constexpr const char* kPhysicalDevice = "vkd3d_get_vk_physical_device";
  if (library == nullptr || GetProcAddress(library, kPhysicalDevice) == nullptr)
    return std::nullopt;
  const auto ask = [&](const char* function, void* object) {
    return ExportOf<void* (*)(void*)>(library, function)(object);
  };
  VulkanLayer found = Describe(
      "vkd3d", ask("vkd3d_instance_get_vk_instance", ask("vkd3d_instance_from_device", &device)),
      ask(kPhysicalDevice, &device));
  if (constexpr const char* kVersion = "vkd3d_shader_get_version";
      GetProcAddress(library, kVersion) != nullptr) {
    unsigned major = 0;
    unsigned minor = 0;
    ExportOf<const char* (*)(unsigned*, unsigned*)>(library, kVersion)(&major, &minor);
    found.layer_version = fmt::format("{}.{}", major, minor);
  }
  return found;
}

}  // namespace gnomon::windows
