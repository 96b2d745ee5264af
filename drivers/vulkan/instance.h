#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "drivers/vulkan/functions.h"

namespace gnomon::vulkan {

// An instance of Vulkan 1.3 or as near as the loader gets, and what the validation layer has said
// of it.
class Instance {
 public:
  struct Options {
    bool validate = false;  // Requires the Khronos layer, with its synchronisation checks.
    bool only_1_0 = false;  // Does without all that later versions and extensions add to drawing.
  };

  // `entry` is the loader's, or one ICD's.
  Instance(PFN_vkGetInstanceProcAddr entry, const Options& options);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  const InstanceFunctions& vk() const { return vk_; }
  PFN_vkGetInstanceProcAddr finder() const { return entry_; }
  VkInstance handle() const { return handle_; }
  std::uint32_t version() const { return version_; }
  bool has_properties2() const { return has_properties2_; }
  bool has_windows() const { return has_windows_; }
  bool extends_devices() const { return extends_devices_; }

  std::vector<VkPhysicalDevice> PhysicalDevices() const;
  VkPhysicalDeviceProperties PropertiesOf(VkPhysicalDevice device) const;

  // Throws the first validation error since the last call. All are printed as they come.
  void CheckValidation();

 private:
  static VKAPI_ATTR VkBool32 VKAPI_CALL OnError(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                VkDebugUtilsMessageTypeFlagsEXT types,
                                                const VkDebugUtilsMessengerCallbackDataEXT* data,
                                                void* instance);

  VkInstance Create(const GlobalFunctions& vk, const Options& options);

  std::uint32_t version_ = VK_API_VERSION_1_0;
  bool has_properties2_ = false;
  bool has_windows_ = false;
  bool extends_devices_ = false;
  PFN_vkGetInstanceProcAddr entry_;
  VkInstance handle_;
  InstanceFunctions vk_;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
  std::mutex mutex_;  // A layer may report from a thread of its own.
  std::string first_error_;
};

bool Lists(const std::vector<VkExtensionProperties>& extensions, std::string_view name);

}  // namespace gnomon::vulkan
