#pragma once

#include <memory>

#include "drivers/vulkan/adapter.h"
#include "drivers/vulkan/platform.h"

namespace gnomon::vulkan {

// A window with its surface.
class Window {
 public:
  Window(const Instance& instance, const Display& display, const Rect& bounds);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  VkSurfaceKHR surface() const { return surface_; }

  bool TakesImagesOf(const Adapter& adapter) const;
  void Show() const { window_->Show(); }

 private:
  const Instance& instance_;
  std::unique_ptr<SystemWindow> window_;
  VkSurfaceKHR surface_;
};

}  // namespace gnomon::vulkan
