#include "drivers/vulkan/logical_device.h"

namespace gnomon::vulkan {
namespace {

VkDevice NewDevice(const InstanceFunctions& vk, const Adapter& adapter) {
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = adapter.queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .pEnabledFeatures = &adapter.features};
  VkDevice device = VK_NULL_HANDLE;
  vk.CreateDevice(adapter.handle, &info, nullptr, &device);
  return device;
}

}  // namespace

LogicalDevice::LogicalDevice(const Instance& instance, const Adapter& adapter)
    : adapter_(adapter),
      handle_(NewDevice(instance.vk(), adapter)),
      vk_(instance.vk().GetDeviceProcAddr.pointer, handle_) {}

}  // namespace gnomon::vulkan
