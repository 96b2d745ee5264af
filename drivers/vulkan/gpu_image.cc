#include "drivers/vulkan/gpu_image.h"

namespace gnomon::vulkan {
namespace {

constexpr ImageUse kCopySource{VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                               VK_ACCESS_TRANSFER_READ_BIT};
constexpr ImageUse kCopyDestination{VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                    VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT};

VkImageSubresourceRange WholeImage(VkFormat format) {
  constexpr VkImageAspectFlags kColor = VK_IMAGE_ASPECT_COLOR_BIT;
  constexpr VkImageAspectFlags kBoth = VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
  return {.aspectMask = format == kColorFormat ? kColor : kBoth, .levelCount = 1, .layerCount = 1};
}

VkExtent3D Extent(int width, int height) {
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), 1};
}

VkBufferImageCopy Region(const Rect& rect, VkImageAspectFlags aspect) {
  return {.imageSubresource = {.aspectMask = aspect, .layerCount = 1},
          .imageOffset = {rect.x, rect.y, 0},
          .imageExtent = Extent(rect.width, rect.height)};
}

}  // namespace

GpuImage::GpuImage(const LogicalDevice& device, const Memory& memory, Commands& commands,
                   const Description& description)
    : vk_(device.vk()),
      commands_(commands),
      description_(description),
      image_(device.Make(vk_.CreateImage, vk_.DestroyImage,
                         {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                          .imageType = VK_IMAGE_TYPE_2D,
                          .format = description.format,
                          .extent = Extent(description.width, description.height),
                          .mipLevels = 1,
                          .arrayLayers = 1,
                          .samples = VK_SAMPLE_COUNT_1_BIT,
                          .tiling = VK_IMAGE_TILING_OPTIMAL,
                          .usage = description.usage})) {
  memory_ = memory.Back(image_.get());
  view_ = device.Make(vk_.CreateImageView, vk_.DestroyImageView,
                      {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                       .image = image_.get(),
                       .viewType = VK_IMAGE_VIEW_TYPE_2D,
                       .format = description.format,
                       .subresourceRange = WholeImage(description.format)});
  Transition({}, description.home);
}

void GpuImage::Write(int x, int y, const Image<Rgba8>& texels) const {
  VkBuffer source = commands_.Stage(std::as_bytes(std::span(texels.pixels)));
  const VkBufferImageCopy region =
      Region({x, y, texels.width, texels.height}, VK_IMAGE_ASPECT_COLOR_BIT);
  Transition(description_.home, kCopyDestination);
  vk_.CmdCopyBufferToImage(commands_.Recording(), source, image_.get(), kCopyDestination.layout, 1,
                           &region);
  Transition(kCopyDestination, description_.home);
}

void GpuImage::CopyTo(VkBuffer buffer, VkImageAspectFlags aspect) const {
  const VkBufferImageCopy region = Region({0, 0, description_.width, description_.height}, aspect);
  Transition(description_.home, kCopySource);
  vk_.CmdCopyImageToBuffer(commands_.Recording(), image_.get(), kCopySource.layout, buffer, 1,
                           &region);
  Transition(kCopySource, description_.home);
  commands_.AwaitCopies(VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
}

void GpuImage::Transition(const ImageUse& from, const ImageUse& to) const {
  const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .srcAccessMask = from.access,
                                     .dstAccessMask = to.access,
                                     .oldLayout = from.layout,
                                     .newLayout = to.layout,
                                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .image = image_.get(),
                                     .subresourceRange = WholeImage(description_.format)};
  vk_.CmdPipelineBarrier(commands_.Recording(), from.stages, to.stages, 0, 0, nullptr, 0, nullptr,
                         1, &barrier);
}

}  // namespace gnomon::vulkan
