#pragma once

#include <vector>

#include "drivers/vulkan/gpu_image.h"
#include "drivers/vulkan/window.h"

namespace gnomon::vulkan {

// A window's images, one of which is always acquired.
class SwapChain {
 public:
  // The window chooses the order of the channels. Throws Unsupported if it has no such images.
  SwapChain(const Instance& instance, const Display& display, const LogicalDevice& device,
            Commands& commands, GpuImage::Description description);

  GpuImage& acquired() { return images_[index_]; }

  // Submits all work first, so no pass may be open.
  void Present();

 private:
  void Acquire();

  const LogicalDevice& device_;
  const DeviceFunctions& vk_;
  Commands& commands_;
  Window window_;
  Owned<VkSwapchainKHR> chain_;
  std::vector<GpuImage> images_;
  std::uint32_t index_ = 0;
};

}  // namespace gnomon::vulkan
