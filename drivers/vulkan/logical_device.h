#pragma once

#include <vulkan/vulkan_core.h>

#include <string>
#include <utility>

#include "drivers/vulkan/adapter.h"

namespace gnomon::vulkan {

// The one owner of an object of a VkDevice. The device must outlive it.
template <class Handle>
class Owned {
 public:
  using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

  Owned() = default;
  Owned(VkDevice device, Handle handle, Destroy destroy)
      : device_(device), handle_(handle), destroy_(destroy) {}
  Owned(Owned&& other) noexcept { *this = std::move(other); }
  Owned& operator=(Owned&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(handle_, other.handle_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Owned() {
    if (*this) destroy_(device_, handle_, nullptr);
  }

  explicit operator bool() const { return handle_ != VK_NULL_HANDLE; }
  const Handle& get() const { return handle_; }

 private:
  VkDevice device_ = VK_NULL_HANDLE;
  Handle handle_ = VK_NULL_HANDLE;
  Destroy destroy_ = nullptr;
};

template <class Info, class Handle>
using Creator =
    Function<VkResult(VKAPI_PTR*)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*)>;

// A VkDevice with one graphics queue and the adapter's extensions.
class LogicalDevice {
 public:
  LogicalDevice(const Instance& instance, const Adapter& adapter);
  LogicalDevice(const LogicalDevice&) = delete;
  LogicalDevice& operator=(const LogicalDevice&) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): only if Vulkan has no way to destroy what it made.
  ~LogicalDevice() { vk_.DestroyDevice(handle_, nullptr); }

  const Adapter& adapter() const { return adapter_; }
  const DeviceFunctions& vk() const { return vk_; }
  const Extensions& extensions() const { return adapter_.extensions; }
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

// The path of the loaded ICD that drives the device, behind the loader and any layers. Empty if
// none owns up to it.
std::string IcdLibrary(const LogicalDevice& device);

}  // namespace gnomon::vulkan
