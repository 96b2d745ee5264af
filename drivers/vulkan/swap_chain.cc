#include "drivers/vulkan/swap_chain.h"

#include <bit>

#include "drivers/common/device.h"

namespace gnomon::vulkan {
namespace {

constexpr ImageUse kPresented{VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                              VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT};

VkSurfaceFormatKHR ChooseWindowFormat(const Adapter& adapter, VkSurfaceKHR surface) {
  for (const VkSurfaceFormatKHR& each : Enumerate<VkSurfaceFormatKHR>(
           adapter.vk->GetPhysicalDeviceSurfaceFormatsKHR, adapter.handle, surface)) {
    if (each.format == kColorFormat || each.format == kBlueFirstFormat) return each;
  }
  throw Unsupported("the window has no linear format of 8 bits");
}

}  // namespace

SwapChain::SwapChain(const Instance& instance, const Display& display, const LogicalDevice& device,
                     Commands& commands, GpuImage::Description description)
    : device_(device),
      vk_(device.vk()),
      commands_(commands),
      window_(instance, display, description.shape.bounds()) {
  const Adapter& adapter = device.adapter();
  if (!window_.TakesImagesOf(adapter)) throw Unsupported("the device cannot present to the window");
  window_.Show();
  VkSurfaceCapabilitiesKHR offered{.currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR};
  instance.vk().GetPhysicalDeviceSurfaceCapabilitiesKHR(adapter.handle, window_.surface(),
                                                        &offered);
  if ((offered.supportedUsageFlags & description.usage) != description.usage) {
    throw Unsupported("the window's images cannot be copied");
  }
  const VkSurfaceFormatKHR format = ChooseWindowFormat(adapter, window_.surface());
  description.format = format.format;
  chain_ = device.Make(vk_.CreateSwapchainKHR, vk_.DestroySwapchainKHR,
                       {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                        .surface = window_.surface(),
                        .minImageCount = offered.minImageCount,
                        .imageFormat = format.format,
                        .imageColorSpace = format.colorSpace,
                        .imageExtent = ToVulkan(description.shape.bounds()).extent,
                        .imageArrayLayers = 1,
                        .imageUsage = description.usage,
                        .preTransform = offered.currentTransform,
                        .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(
                            1U << std::countr_zero(offered.supportedCompositeAlpha)),
                        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                        // Pixels that are hidden or off the screen are still read back.
                        .clipped = VK_FALSE});
  for (VkImage image :
       Enumerate<VkImage>(vk_.GetSwapchainImagesKHR, device.handle(), chain_.get())) {
    images_.emplace_back(device, commands, description, image);
  }
  Acquire();
}

// The host waits for each step, so none needs a semaphore.
void SwapChain::Present() {
  acquired().Use({}, kPresented);
  commands_.SubmitAndWait();
  const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                              .swapchainCount = 1,
                              .pSwapchains = &chain_.get(),
                              .pImageIndices = &index_};
  vk_.QueuePresentKHR(commands_.queue(), &info);
  vk_.QueueWaitIdle(commands_.queue());
  Acquire();
}

void SwapChain::Acquire() {
  vk_.AcquireNextImageKHR(device_.handle(), chain_.get(), UINT64_MAX, VK_NULL_HANDLE,
                          commands_.fence(), &index_);
  commands_.AwaitFence();
  acquired().Forget({});
}

}  // namespace gnomon::vulkan
