#include "drivers/vulkan/device_choice.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>

#include "drivers/common/device_names.h"
#include "drivers/common/unsupported.h"
#include "reference/base/input_error.h"

namespace gnomon::vulkan {
namespace {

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
