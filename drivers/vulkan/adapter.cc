#include "drivers/vulkan/adapter.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "drivers/common/device.h"
#include "drivers/common/device_names.h"
#include "drivers/vulkan/platform.h"
#include "drivers/vulkan/profile.h"
#include "reference/base/input_error.h"

namespace gnomon::vulkan {
namespace {

std::uint32_t GraphicsQueueFamily(const InstanceFunctions& vk, const Adapter& adapter) {
  const auto families =
      Enumerate<VkQueueFamilyProperties>(vk.GetPhysicalDeviceQueueFamilyProperties, adapter.handle);
  // Every device that draws has such a family. Samples are read back by a compute shader.
  constexpr VkQueueFlags kWanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  for (std::uint32_t i = 0; i < families.size(); ++i) {
    if ((families[i].queueFlags & kWanted) == kWanted) return i;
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

bool Adapter::Has(VkFormat format, VkFormatFeatureFlags feature) const {
  VkFormatProperties offered{};
  vk->GetPhysicalDeviceFormatProperties(handle, format, &offered);
  return (offered.optimalTilingFeatures & feature) == feature;
}

VkImageFormatProperties Adapter::LimitsOf(VkFormat format, VkImageUsageFlags usage,
                                          VkImageCreateFlags flags) const {
  if ((usage & VK_IMAGE_USAGE_SAMPLED_BIT) != 0 &&
      !Has(format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT))
    return {};
  VkImageFormatProperties limits{};
  const VkResult result = vk->GetPhysicalDeviceImageFormatProperties.pointer(
      handle, format, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL, usage, flags, &limits);
  return result == VK_SUCCESS ? limits : VkImageFormatProperties{};
}

Adapter Examine(const Instance& instance, VkPhysicalDevice device) {
  const InstanceFunctions& vk = instance.vk();
  VkPhysicalDeviceFeatures offered{};
  vk.GetPhysicalDeviceFeatures(device, &offered);
  Adapter adapter{.vk = &vk,
                  .handle = device,
                  .properties = instance.PropertiesOf(device),
                  .features = {.fullDrawIndexUint32 = offered.fullDrawIndexUint32,
                               .depthClamp = offered.depthClamp,
                               .depthBounds = offered.depthBounds},
                  .extensions = ExtensionsOf(instance, device)};
  vk.GetPhysicalDeviceMemoryProperties(device, &adapter.memory);
  adapter.queue_family = GraphicsQueueFamily(vk, adapter);
  adapter.timestamp_bits =
      Enumerate<VkQueueFamilyProperties>(vk.GetPhysicalDeviceQueueFamilyProperties,
                                         device)[adapter.queue_family]
          .timestampValidBits;
  adapter.driver_version = DriverVersion(instance, adapter);
  adapter.profile = ProfileOf(adapter);
  return adapter;
}

void PrepareLoader(const std::string& name) {
  if (!name.empty() && !DeviceNumber(name) && DevicePrefix(name) == nullptr) {
    throw InputError("a Vulkan device is a number from 0, lavapipe or swiftshader, not " + name);
  }
  if (name == "swiftshader" && IcdVariable() == nullptr && std::ifstream(kSwiftShaderManifest)) {
    SetVariableUnlessSet("VK_ICD_FILENAMES", kSwiftShaderManifest);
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
