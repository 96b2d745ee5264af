// X windows, through an XCB that is found at run time, so that the driver starts without it.
#pragma once

#include <memory>

#include "drivers/vulkan/adapter.h"

namespace gnomon::vulkan {

struct Display;

// Null without XCB, or without a server at $DISPLAY.
std::shared_ptr<const Display> OpenDisplay();

// A window that no window manager resizes, with its surface.
class Window {
 public:
  Window(const Instance& instance, const Display& display, const Rect& bounds);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  VkSurfaceKHR surface() const { return surface_; }

  bool TakesImagesOf(const Adapter& adapter) const;
  void Show() const;

 private:
  const Instance& instance_;
  const Display& display_;
  xcb_window_t id_;
  VkSurfaceKHR surface_ = VK_NULL_HANDLE;
};

}  // namespace gnomon::vulkan
