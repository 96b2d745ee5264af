#pragma once

#include "drivers/vulkan/commands.h"
#include "reference/frame/image.h"

namespace gnomon::vulkan {

// One way to use an image: the layout that it needs, and what a barrier must cover.
struct ImageUse {
  VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
  VkPipelineStageFlags stages = VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT;
  VkAccessFlags access = 0;
};

inline constexpr ImageUse kColorAttachment{
    VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
    VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
inline constexpr ImageUse kDepthStencilAttachment{
    VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT,
    VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT};
inline constexpr ImageUse kSampled{VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                                   VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                                   VK_ACCESS_SHADER_READ_BIT};

inline VkRect2D ToVulkan(const Rect& rect) {
  return {{rect.x, rect.y},
          {static_cast<std::uint32_t>(rect.width), static_cast<std::uint32_t>(rect.height)}};
}

// An optimally tiled image with its view. It is in its `home` use except during a copy. No render
// pass may be open when it is made or copied.
class GpuImage {
 public:
  struct Description {
    int width = 0;
    int height = 0;
    VkFormat format = kColorFormat;
    VkImageUsageFlags usage = 0;
    ImageUse home{};
  };

  GpuImage(const LogicalDevice& device, const Memory& memory, Commands& commands,
           const Description& description);

  VkImageView view() const { return view_.get(); }

  void Write(int x, int y, const Image<Rgba8>& texels) const;

  // Records a copy of one aspect, without padding, for the host to read.
  void CopyTo(VkBuffer buffer, VkImageAspectFlags aspect) const;

 private:
  void Transition(const ImageUse& from, const ImageUse& to) const;

  const DeviceFunctions& vk_;
  Commands& commands_;
  Description description_;
  Owned<VkDeviceMemory> memory_;
  Owned<VkImage> image_;
  Owned<VkImageView> view_;
};

}  // namespace gnomon::vulkan
