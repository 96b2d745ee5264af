#include "drivers/vulkan/logical_device.h"

#include <algorithm>
#include <stdexcept>

#include "drivers/vulkan/platform.h"

namespace gnomon::vulkan {
namespace {

VkDevice NewDevice(const InstanceFunctions& vk, const Adapter& adapter) {
  const Extensions& extensions = adapter.extensions;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = adapter.queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = extensions.feature_chain,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = CountOf(extensions.names),
                                .ppEnabledExtensionNames = extensions.names.data(),
                                .pEnabledFeatures = &adapter.features};
  VkDevice device = VK_NULL_HANDLE;
  vk.CreateDevice(adapter.handle, &info, nullptr, &device);
  return device;
}

bool Drives(PFN_vkGetInstanceProcAddr icd, const VkPhysicalDeviceProperties& wanted) {
  try {
    const Instance instance(icd, {});
    return std::ranges::any_of(instance.PhysicalDevices(), [&](VkPhysicalDevice device) {
      const VkPhysicalDeviceProperties found = instance.PropertiesOf(device);
      return found.vendorID == wanted.vendorID && found.deviceID == wanted.deviceID &&
             found.driverVersion == wanted.driverVersion &&
             std::ranges::equal(found.pipelineCacheUUID, wanted.pipelineCacheUUID);
    });
  } catch (const std::runtime_error&) {
    return false;  // An ICD whose hardware is absent may refuse to start.
  }
}

}  // namespace

LogicalDevice::LogicalDevice(const Instance& instance, const Adapter& adapter)
    : adapter_(adapter),
      handle_(NewDevice(instance.vk(), adapter)),
      vk_(instance.vk().GetDeviceProcAddr.pointer, handle_) {}

std::string IcdLibrary(const LogicalDevice& device) {
  const auto icds = LoadedIcds();
  if (icds.size() == 1) return icds.begin()->first;
  std::string drawer =
      FileHolding(reinterpret_cast<PFN_vkVoidFunction>(device.vk().CmdDraw.pointer));
  if (icds.contains(drawer)) return drawer;
  // A layer stands between, or the ICD keeps its code in another library. So each ICD is asked.
  for (const auto& [path, entry] : icds) {
    if (Drives(entry, device.adapter().properties)) return path;
  }
  return {};
}

}  // namespace gnomon::vulkan
