#pragma once

#include "drivers/vulkan/adapter.h"
#include "drivers/vulkan/owned.h"

namespace gnomon::vulkan {

template <class Info, class Handle>
using Creator =
    Function<VkResult(VKAPI_PTR*)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*)>;

// A VkDevice with one graphics queue and no extension.
class LogicalDevice {
 public:
  LogicalDevice(const Instance& instance, const Adapter& adapter);
  LogicalDevice(const LogicalDevice&) = delete;
  LogicalDevice& operator=(const LogicalDevice&) = delete;
  ~LogicalDevice() { vk_.DestroyDevice(handle_, nullptr); }

  const Adapter& adapter() const { return adapter_; }
  const DeviceFunctions& vk() const { return vk_; }
  VkDevice handle() const { return handle_; }

  template <class Info, class Handle, class Destroy>
  Owned<Handle> Make(const Creator<Info, Handle>& create, const Destroy& destroy,
                     const std::type_identity_t<Info>& info) const {
    Handle made = VK_NULL_HANDLE;
    create(handle_, &info, nullptr, &made);
    return {handle_, made, destroy.pointer};
  }

 private:
  const Adapter& adapter_;
  VkDevice handle_;
  DeviceFunctions vk_;
};

}  // namespace gnomon::vulkan
