#include "drivers/vulkan/functions.h"

#include <stdexcept>
#include <string>

namespace gnomon::vulkan {
namespace {

std::string NameOf(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "VK_ERROR_OUT_OF_HOST_MEMORY";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "VK_ERROR_OUT_OF_DEVICE_MEMORY";
    case VK_ERROR_INITIALIZATION_FAILED: return "VK_ERROR_INITIALIZATION_FAILED";
    case VK_ERROR_DEVICE_LOST: return "VK_ERROR_DEVICE_LOST";
    case VK_ERROR_MEMORY_MAP_FAILED: return "VK_ERROR_MEMORY_MAP_FAILED";
    case VK_ERROR_LAYER_NOT_PRESENT: return "VK_ERROR_LAYER_NOT_PRESENT";
    case VK_ERROR_EXTENSION_NOT_PRESENT: return "VK_ERROR_EXTENSION_NOT_PRESENT";
    case VK_ERROR_FEATURE_NOT_PRESENT: return "VK_ERROR_FEATURE_NOT_PRESENT";
    case VK_ERROR_INCOMPATIBLE_DRIVER:
      return "VK_ERROR_INCOMPATIBLE_DRIVER: the loader found no driver that it can use";
    case VK_ERROR_TOO_MANY_OBJECTS: return "VK_ERROR_TOO_MANY_OBJECTS";
    case VK_ERROR_SURFACE_LOST_KHR: return "VK_ERROR_SURFACE_LOST_KHR";
    case VK_ERROR_OUT_OF_DATE_KHR: return "VK_ERROR_OUT_OF_DATE_KHR";
    default: return "VkResult " + std::to_string(result);
  }
}

// A device that has an extension as a part of its version may know only the name without a suffix.
template <class Finder, class Owner>
PFN_vkVoidFunction FindEntryPoint(Finder find, Owner owner, const std::string& name) {
  const PFN_vkVoidFunction found = find(owner, name.c_str());
  if (found != nullptr || !(name.ends_with("KHR") || name.ends_with("EXT"))) return found;
  return find(owner, name.substr(0, name.size() - 3).c_str());
}

}  // namespace

void ThrowFailure(const char* function, VkResult result) {
  throw std::runtime_error(std::string(function) + " gave " + NameOf(result));
}

void ThrowMissing(const char* function) {
  throw std::runtime_error(std::string("Vulkan lacks ") + function);
}

#define GNOMON_VULKAN_FIND(function) \
  (function).pointer =               \
      reinterpret_cast<PFN_vk##function>(FindEntryPoint(find, owner, (function).name));

GlobalFunctions::GlobalFunctions(PFN_vkGetInstanceProcAddr find) {
  VkInstance owner = VK_NULL_HANDLE;
  GNOMON_VULKAN_GLOBAL_FUNCTIONS(GNOMON_VULKAN_FIND)
}

InstanceFunctions::InstanceFunctions(PFN_vkGetInstanceProcAddr find, VkInstance owner) {
  GNOMON_VULKAN_INSTANCE_FUNCTIONS(GNOMON_VULKAN_FIND);
}

DeviceFunctions::DeviceFunctions(PFN_vkGetDeviceProcAddr find, VkDevice owner) {
  GNOMON_VULKAN_DEVICE_FUNCTIONS(GNOMON_VULKAN_FIND);
}

}  // namespace gnomon::vulkan
