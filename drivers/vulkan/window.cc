#include "drivers/vulkan/window.h"

namespace gnomon::vulkan {

Window::Window(const Instance& instance, const Display& display, const Rect& bounds)
    : instance_(instance),
      window_(display.NewWindow(bounds)),
      surface_(window_->NewSurface(instance.handle(), instance.finder())) {}

// NOLINTNEXTLINE(bugprone-exception-escape): only if there is no way to destroy what was made.
Window::~Window() { instance_.vk().DestroySurfaceKHR(instance_.handle(), surface_, nullptr); }

bool Window::TakesImagesOf(const Adapter& adapter) const {
  VkBool32 supported = VK_FALSE;
  return instance_.vk().GetPhysicalDeviceSurfaceSupportKHR.pointer(
             adapter.handle, adapter.queue_family, surface_, &supported) == VK_SUCCESS &&
         supported == VK_TRUE;
}

}  // namespace gnomon::vulkan
