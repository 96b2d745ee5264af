#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "drivers/vulkan/commands.h"

namespace gnomon::vulkan {

// One way to use an image: the layout that it needs, and what a barrier must cover.
struct ImageUse {
  VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
  VkPipelineStageFlags stages = VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT;
  VkAccessFlags access = 0;
  friend bool operator==(const ImageUse&, const ImageUse&) = default;
};

inline constexpr ImageUse kColorAttachment{
    VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
    VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
inline constexpr ImageUse kDepthStencilAttachment{
    VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT,
    VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT};
// Depth and stencil are resolved in the stage and with the access of colour.
inline constexpr ImageUse kDepthStencilResolve{
    kDepthStencilAttachment.layout, kDepthStencilAttachment.stages | kColorAttachment.stages,
    kDepthStencilAttachment.access | kColorAttachment.access};
inline constexpr ImageUse kSampled{VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                                   VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                                   VK_ACCESS_SHADER_READ_BIT};
inline constexpr ImageUse kCopySource{VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                      VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT};
inline constexpr ImageUse kCopyDestination{VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                           VK_PIPELINE_STAGE_TRANSFER_BIT,
                                           VK_ACCESS_TRANSFER_WRITE_BIT};

VkImageSubresourceLayers LayersOf(const SurfaceView& view, VkImageAspectFlags aspects);

// An optimally tiled image, its views, and the last use of each level of each layer. The surface
// that a SurfaceView names is ignored here.
class GpuImage {
 public:
  struct Description {
    Surface shape{};  // One of depth or stencil names its format.
    VkFormat format = kColorFormat;
    VkImageUsageFlags usage = 0;
    VkImageCreateFlags flags = 0;

    bool FitsIn(const Adapter& adapter) const;
  };

  // Throws Unsupported if the device has no such image.
  GpuImage(const LogicalDevice& device, const Memory& memory, Commands& commands,
           const Description& description);
  // For an image of a swap chain.
  GpuImage(const LogicalDevice& device, Commands& commands, Description description, VkImage image);

  VkImage handle() const { return handle_; }
  const Description& description() const { return description_; }
  const Surface& shape() const { return description_.shape; }
  VkFormat format() const { return description_.format; }

  VkImageView View(const SurfaceView& view, VkImageAspectFlags aspects,
                   const std::array<Swizzle, 4>& swizzle = kNoSwizzle);

  const ImageUse& LastUse(const SurfaceView& view) const { return uses_[IndexOf(view, 0)]; }

  // Records the barrier that the use needs, so no pass may be open. If the use repeats the last
  // one, it needs none to read, nor where something else has `ordered` the two.
  void Use(const SurfaceView& view, const ImageUse& use, bool ordered = false);

  // The next barrier lets the device drop the contents.
  void Forget(const SurfaceView& view);

 private:
  using ViewKey = std::tuple<int, int, int, VkImageAspectFlags, std::array<Swizzle, 4>>;

  int IndexOf(const SurfaceView& view, int layer) const {
    return view.level * shape().layers + view.layer + layer;
  }

  const LogicalDevice& device_;
  const DeviceFunctions& vk_;
  Commands& commands_;
  Description description_;
  VkImage handle_;
  std::vector<ImageUse> uses_;
  Owned<VkDeviceMemory> memory_;
  Owned<VkImage> image_;
  std::map<ViewKey, Owned<VkImageView>> views_;
};

}  // namespace gnomon::vulkan
