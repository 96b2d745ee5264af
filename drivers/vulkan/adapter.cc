#include "drivers/vulkan/adapter.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>

#include "drivers/common/device.h"
#include "drivers/common/device_names.h"
#include "reference/base/input_error.h"

namespace gnomon::vulkan {
namespace {

std::uint32_t GraphicsQueueFamily(const InstanceFunctions& vk, const Adapter& adapter) {
  const auto families =
      Enumerate<VkQueueFamilyProperties>(vk.GetPhysicalDeviceQueueFamilyProperties, adapter.handle);
  for (std::uint32_t i = 0; i < families.size(); ++i) {
    if ((families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0) return i;
  }
  throw std::runtime_error(std::string(adapter.properties.deviceName) + " has no graphics queue");
}

std::string Dotted(std::uint32_t version) {
  return std::to_string(version >> 22) + "." + std::to_string((version >> 12) & 0x3ff) + "." +
         std::to_string(version & 0xfff);
}

// Each vendor packs driverVersion in its own way, so the driver's own words come first.
std::string DriverVersion(const Instance& instance, const Adapter& adapter) {
  const InstanceFunctions& vk = instance.vk();
  const std::string api = "Vulkan " + Dotted(adapter.properties.apiVersion) + ", ";
  const auto extensions = Enumerate<VkExtensionProperties>(vk.EnumerateDeviceExtensionProperties,
                                                           adapter.handle, nullptr);
  if (instance.has_properties2() && Lists(extensions, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME)) {
    VkPhysicalDeviceDriverPropertiesKHR driver{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES_KHR,
        .driverID = VK_DRIVER_ID_MAX_ENUM};
    VkPhysicalDeviceProperties2KHR properties{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2_KHR, .pNext = &driver};
    vk.GetPhysicalDeviceProperties2KHR(adapter.handle, &properties);
    if (driver.driverInfo[0] != '\0') return api + driver.driverName + " " + driver.driverInfo;
  }
  return api + "driver " + Dotted(adapter.properties.driverVersion);
}

bool CanDrawTo(const InstanceFunctions& vk, VkPhysicalDevice device, DepthFormat format) {
  VkFormatProperties properties{};
  vk.GetPhysicalDeviceFormatProperties(device, ToVulkan(format), &properties);
  return (properties.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT) != 0;
}

// Vulkan 1.0 has no format feature for copies, but does answer for a whole usage.
bool CanCopyFrom(const InstanceFunctions& vk, VkPhysicalDevice device, DepthFormat format) {
  VkImageFormatProperties properties{};
  return vk.GetPhysicalDeviceImageFormatProperties.pointer(
             device, ToVulkan(format), VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL,
             VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, 0,
             &properties) == VK_SUCCESS;
}

DeviceProfile ProfileOf(const InstanceFunctions& vk, const Adapter& adapter) {
  const VkPhysicalDeviceLimits& limits = adapter.properties.limits;
  const bool d24 = CanDrawTo(vk, adapter.handle, DepthFormat::kD24S8);
  const bool d32 = CanDrawTo(vk, adapter.handle, DepthFormat::kD32FS8);
  if (!d24 && !d32) {
    throw std::runtime_error(std::string(adapter.properties.deviceName) +
                             " has neither D24_UNORM_S8_UINT nor D32_SFLOAT_S8_UINT");
  }
  const bool copies = (!d24 || CanCopyFrom(vk, adapter.handle, DepthFormat::kD24S8)) &&
                      (!d32 || CanCopyFrom(vk, adapter.handle, DepthFormat::kD32FS8));
  DeviceProfile profile{
      .api = Api::kVulkan,
      .subpixel_bits = static_cast<int>(limits.subPixelPrecisionBits),
      .depth_format = d24 ? DepthFormat::kD24S8 : DepthFormat::kD32FS8,
      .max_image_size = static_cast<int>(std::min(
          {limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight,
           limits.maxViewportDimensions[0], limits.maxViewportDimensions[1]})),
      .capabilities = {Capability::kTwoSidedStencil, Capability::kPerFaceStencilValues,
                       Capability::kScissor, Capability::kDepthBias, Capability::kIndex32},
      .subtexel_bits = static_cast<int>(limits.subTexelPrecisionBits)};
  for (const auto& [present, capability] : {
           std::pair{d24, Capability::kD24S8},
           std::pair{d32, Capability::kD32FS8},
           std::pair{copies, Capability::kDepthReadback},
           std::pair{copies, Capability::kStencilReadback},
           std::pair{adapter.features.depthClamp == VK_TRUE, Capability::kDepthClamp},
           std::pair{adapter.features.depthBounds == VK_TRUE, Capability::kDepthBounds},
       }) {
    if (present) profile.capabilities.insert(capability);
  }
  return profile;
}

// Debian's chromium-common keeps it where the loader does not look.
constexpr const char* kSwiftShaderManifest = "/usr/lib/chromium/vk_swiftshader_icd.json";

// How the implementation's devices begin their names, or null.
const char* DevicePrefix(const std::string& name) {
  if (name == "lavapipe") return "llvmpipe";
  return name == "swiftshader" ? "SwiftShader" : nullptr;
}

// The variable by which the user has chosen ICDs, or null.
const char* IcdVariable() {
  for (const char* variable : {"VK_DRIVER_FILES", "VK_ICD_FILENAMES", "VK_ADD_DRIVER_FILES"}) {
    if (std::getenv(variable) != nullptr) return variable;
  }
  return nullptr;
}

std::ptrdiff_t Rank(VkPhysicalDeviceType type) {
  constexpr std::array kBestFirst{VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                                  VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
                                  VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU,
                                  VK_PHYSICAL_DEVICE_TYPE_OTHER, VK_PHYSICAL_DEVICE_TYPE_CPU};
  return std::ranges::find(kBestFirst, type) - kBestFirst.begin();
}

}  // namespace

Adapter Examine(const Instance& instance, VkPhysicalDevice device) {
  const InstanceFunctions& vk = instance.vk();
  VkPhysicalDeviceFeatures offered{};
  vk.GetPhysicalDeviceFeatures(device, &offered);
  Adapter adapter{.handle = device,
                  .properties = instance.PropertiesOf(device),
                  .features = {.fullDrawIndexUint32 = offered.fullDrawIndexUint32,
                               .depthClamp = offered.depthClamp,
                               .depthBounds = offered.depthBounds}};
  vk.GetPhysicalDeviceMemoryProperties(device, &adapter.memory);
  adapter.queue_family = GraphicsQueueFamily(vk, adapter);
  adapter.timestamp_bits =
      Enumerate<VkQueueFamilyProperties>(vk.GetPhysicalDeviceQueueFamilyProperties,
                                         device)[adapter.queue_family]
          .timestampValidBits;
  adapter.driver_version = DriverVersion(instance, adapter);
  adapter.profile = ProfileOf(vk, adapter);
  return adapter;
}

void PrepareLoader(const std::string& name) {
  if (!name.empty() && !DeviceNumber(name) && DevicePrefix(name) == nullptr) {
    throw InputError("a Vulkan device is a number from 0, lavapipe or swiftshader, not " + name);
  }
  if (name == "swiftshader" && IcdVariable() == nullptr &&
      access(kSwiftShaderManifest, R_OK) == 0) {
    setenv("VK_ICD_FILENAMES", kSwiftShaderManifest, /*replace=*/0);
  }
}

VkPhysicalDevice ChooseDevice(const Instance& instance, const std::string& name) {
  const std::vector<VkPhysicalDevice> devices = instance.PhysicalDevices();
  if (devices.empty()) throw std::runtime_error("Vulkan has no physical device");
  if (name.empty()) {
    return *std::ranges::min_element(devices, {}, [&](VkPhysicalDevice device) {
      return Rank(instance.PropertiesOf(device).deviceType);
    });
  }
  const char* prefix = DevicePrefix(name);
  std::string complaint = "Vulkan has no device " + name + ", only";
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const std::string found = instance.PropertiesOf(devices[i]).deviceName;
    if (prefix != nullptr ? found.starts_with(prefix) : DeviceNumber(name) == i) return devices[i];
    complaint += (i == 0 ? " " : "; ") + std::to_string(i) + ": " + found;
  }
  if (const char* variable = IcdVariable()) complaint += std::string(", under ") + variable;
  throw Unsupported(complaint);
}

}  // namespace gnomon::vulkan
