#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "drivers/vulkan/functions.h"

namespace gnomon::vulkan {

// A Vulkan 1.0 instance, and what the validation layer has said of it.
class Instance {
 public:
  // `entry` is the loader's, or one ICD's. To validate is to require the Khronos layer, with its
  // synchronisation checks.
  Instance(PFN_vkGetInstanceProcAddr entry, bool validate);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  const InstanceFunctions& vk() const { return vk_; }
  bool has_properties2() const { return has_properties2_; }

  std::vector<VkPhysicalDevice> PhysicalDevices() const;
  VkPhysicalDeviceProperties PropertiesOf(VkPhysicalDevice device) const;

  // Throws the first validation error since the last call. All are printed as they come.
  void CheckValidation();

 private:
  static VKAPI_ATTR VkBool32 VKAPI_CALL OnError(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                VkDebugUtilsMessageTypeFlagsEXT types,
                                                const VkDebugUtilsMessengerCallbackDataEXT* data,
                                                void* instance);

  bool has_properties2_;
  VkInstance handle_;
  InstanceFunctions vk_;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
  std::mutex mutex_;  // A layer may report from a thread of its own.
  std::string first_error_;
};

bool Lists(const std::vector<VkExtensionProperties>& extensions, std::string_view name);

}  // namespace gnomon::vulkan
