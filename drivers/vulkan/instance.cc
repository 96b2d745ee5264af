#include "drivers/vulkan/instance.h"

#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <utility>

#include "drivers/vulkan/platform.h"

namespace gnomon::vulkan {
namespace {

constexpr const char* kValidationLayer = "VK_LAYER_KHRONOS_validation";

void RequireValidationLayer(const GlobalFunctions& vk) {
  const auto layers = Enumerate<VkLayerProperties>(vk.EnumerateInstanceLayerProperties);
  if (std::ranges::none_of(layers, [](const VkLayerProperties& layer) {
        return std::string_view(layer.layerName) == kValidationLayer;
      })) {
    throw std::runtime_error(std::string("validation needs ") + kValidationLayer +
                             ", which is not installed");
  }
  // The layer may fall silent after ten errors of a kind, and later frames would pass.
  SetVariableUnlessSet("VK_LAYER_DUPLICATE_MESSAGE_LIMIT", "0");
}

}  // namespace

VkInstance Instance::Create(const GlobalFunctions& vk, const Options& options) {
  if (!options.only_1_0 && vk.EnumerateInstanceVersion.pointer != nullptr) {
    vk.EnumerateInstanceVersion(&version_);
    version_ = std::min<std::uint32_t>(version_, VK_API_VERSION_1_3);
  }
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "gnomon",
                                      .apiVersion = version_};
  const auto synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT checks{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                       .enabledValidationFeatureCount = 1,
                                       .pEnabledValidationFeatures = &synchronisation};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application};
  std::vector<const char*> extensions;
  const auto offered =
      Enumerate<VkExtensionProperties>(vk.EnumerateInstanceExtensionProperties, nullptr);
  const auto take = [&](const char* name) {
    if (!Lists(offered, name)) return false;
    extensions.push_back(name);
    return true;
  };
  has_properties2_ = take(VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME);
  has_windows_ = take(VK_KHR_SURFACE_EXTENSION_NAME) && take(SurfaceExtension());
  extends_devices_ = has_properties2_ && !options.only_1_0;
  if (options.validate) {
    RequireValidationLayer(vk);
    extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
    info.pNext = &checks;
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &kValidationLayer;
  }
  info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  info.ppEnabledExtensionNames = extensions.data();
  VkInstance instance = VK_NULL_HANDLE;
  vk.CreateInstance(&info, nullptr, &instance);
  return instance;
}

Instance::Instance(PFN_vkGetInstanceProcAddr entry, const Options& options)
    : entry_(entry), handle_(Create(GlobalFunctions(entry), options)), vk_(entry, handle_) {
  if (!options.validate) return;
  const VkDebugUtilsMessengerCreateInfoEXT info{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = OnError,
      .pUserData = this};
  try {
    vk_.CreateDebugUtilsMessengerEXT(handle_, &info, nullptr, &messenger_);
  } catch (...) {
    vk_.DestroyInstance(handle_, nullptr);
    throw;
  }
}

// NOLINTNEXTLINE(bugprone-exception-escape): only if Vulkan has no way to destroy what it made.
Instance::~Instance() {
  if (messenger_ != VK_NULL_HANDLE) vk_.DestroyDebugUtilsMessengerEXT(handle_, messenger_, nullptr);
  vk_.DestroyInstance(handle_, nullptr);
}

std::vector<VkPhysicalDevice> Instance::PhysicalDevices() const {
  return Enumerate<VkPhysicalDevice>(vk_.EnumeratePhysicalDevices, handle_);
}

VkPhysicalDeviceProperties Instance::PropertiesOf(VkPhysicalDevice device) const {
  VkPhysicalDeviceProperties properties{};
  vk_.GetPhysicalDeviceProperties(device, &properties);
  return properties;
}

void Instance::CheckValidation() {
  const std::scoped_lock lock(mutex_);
  if (!first_error_.empty()) throw std::runtime_error(std::exchange(first_error_, {}));
}

VkBool32 Instance::OnError(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                           VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                           const VkDebugUtilsMessengerCallbackDataEXT* data, void* instance) {
  auto& self = *static_cast<Instance*>(instance);
  const std::scoped_lock lock(self.mutex_);
  std::fprintf(stderr, "%s\n", data->pMessage);
  if (self.first_error_.empty()) self.first_error_ = data->pMessage;
  return VK_FALSE;
}

bool Lists(const std::vector<VkExtensionProperties>& extensions, std::string_view name) {
  return std::ranges::any_of(
      extensions, [&](const VkExtensionProperties& each) { return each.extensionName == name; });
}

}  // namespace gnomon::vulkan
