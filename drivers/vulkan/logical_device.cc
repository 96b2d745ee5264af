#include "drivers/vulkan/logical_device.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <vector>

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

template <class Pointer>
std::string FileHolding(Pointer function) {
  Dl_info info{};
  if (dladdr(reinterpret_cast<void*>(function), &info) == 0) return {};
  return std::filesystem::weakly_canonical(info.dli_fname).string();
}

// Every loaded library that has an ICD's entry point, by its path.
std::map<std::string, PFN_vkGetInstanceProcAddr> LoadedIcds() {
  std::vector<std::string> files;
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(info->dlpi_name);
        return 0;
      },
      &files);
  std::map<std::string, PFN_vkGetInstanceProcAddr> icds;
  for (const std::string& file : files) {
    void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    if (void* entry = dlsym(library, "vk_icdGetInstanceProcAddr")) {
      icds.emplace(FileHolding(entry), reinterpret_cast<PFN_vkGetInstanceProcAddr>(entry));
    }
    dlclose(library);
  }
  return icds;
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
  std::string drawer = FileHolding(device.vk().CmdDraw.pointer);
  if (icds.contains(drawer)) return drawer;
  // A layer stands between, or the ICD keeps its code in another library. So each ICD is asked.
  for (const auto& [path, entry] : icds) {
    if (Drives(entry, device.adapter().properties)) return path;
  }
  return {};
}

}  // namespace gnomon::vulkan
