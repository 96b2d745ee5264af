#include "drivers/vulkan/gpu_image.h"

#include <fmt/format.h>

#include <utility>

#include "drivers/common/device.h"

namespace gnomon::vulkan {
namespace {

constexpr VkAccessFlags kImageWrites = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT |
                                       VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT |
                                       VK_ACCESS_TRANSFER_WRITE_BIT;

VkImageSubresourceRange RangeOf(const SurfaceView& view, VkImageAspectFlags aspects) {
  const VkImageSubresourceLayers layers = LayersOf(view, aspects);
  return {aspects, layers.mipLevel, 1, layers.baseArrayLayer, layers.layerCount};
}

VkComponentMapping MappingOf(const std::array<Swizzle, 4>& swizzle) {
  if (swizzle == kNoSwizzle) return {};
  const auto of = [&](int channel) {
    constexpr std::array kSources{VK_COMPONENT_SWIZZLE_R, VK_COMPONENT_SWIZZLE_G,
                                  VK_COMPONENT_SWIZZLE_B, VK_COMPONENT_SWIZZLE_A,
                                  VK_COMPONENT_SWIZZLE_ZERO};
    return kSources[static_cast<int>(swizzle[channel])];
  };
  return {of(0), of(1), of(2), of(3)};
}

}  // namespace

VkImageSubresourceLayers LayersOf(const SurfaceView& view, VkImageAspectFlags aspects) {
  return {aspects, static_cast<std::uint32_t>(view.level), static_cast<std::uint32_t>(view.layer),
          static_cast<std::uint32_t>(view.layers)};
}

bool GpuImage::Description::FitsIn(const Adapter& adapter) const {
  const VkImageFormatProperties limits = adapter.LimitsOf(format, usage, flags);
  return (limits.sampleCounts & SampleCount(shape.samples)) != 0 &&
         std::cmp_less_equal(shape.width, limits.maxExtent.width) &&
         std::cmp_less_equal(shape.height, limits.maxExtent.height) &&
         std::cmp_less_equal(shape.levels, limits.maxMipLevels) &&
         std::cmp_less_equal(shape.layers, limits.maxArrayLayers);
}

GpuImage::GpuImage(const LogicalDevice& device, Commands& commands, Description description,
                   VkImage image)
    : device_(device),
      vk_(device.vk()),
      commands_(commands),
      description_(std::move(description)),
      handle_(image),
      uses_(static_cast<std::size_t>(shape().levels) * shape().layers) {}

GpuImage::GpuImage(const LogicalDevice& device, const Memory& memory, Commands& commands,
                   const Description& description)
    : GpuImage(device, commands, description, VK_NULL_HANDLE) {
  if (!description.FitsIn(device.adapter())) {
    throw Unsupported(fmt::format(
        "the device has no {} image of {} samples, {} levels and {} layers for the usage {:#x}",
        shape().depth_format ? NameOf(*shape().depth_format) : "colour", shape().samples,
        shape().levels, shape().layers, description.usage));
  }
  image_ = device.Make(vk_.CreateImage, vk_.DestroyImage,
                       {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                        .flags = description.flags,
                        .imageType = VK_IMAGE_TYPE_2D,
                        .format = description.format,
                        .extent = ExtentOf(shape().bounds()),
                        .mipLevels = static_cast<std::uint32_t>(shape().levels),
                        .arrayLayers = static_cast<std::uint32_t>(shape().layers),
                        .samples = SampleCount(shape().samples),
                        .tiling = VK_IMAGE_TILING_OPTIMAL,
                        .usage = description.usage});
  handle_ = image_.get();
  memory_ = memory.Back(handle_);
}

VkImageView GpuImage::View(const SurfaceView& view, VkImageAspectFlags aspects,
                           const std::array<Swizzle, 4>& swizzle) {
  Owned<VkImageView>& made = views_[{view.level, view.layer, view.layers, aspects, swizzle}];
  if (made) return made.get();
  made = device_.Make(
      vk_.CreateImageView, vk_.DestroyImageView,
      {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
       .image = handle_,
       .viewType = view.layers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
       .format = format(),
       .components = MappingOf(swizzle),
       .subresourceRange = RangeOf(view, aspects)});
  return made.get();
}

void GpuImage::Use(const SurfaceView& view, const ImageUse& use, bool ordered) {
  std::vector<VkImageMemoryBarrier> barriers;
  VkPipelineStageFlags earlier_stages = 0;
  for (int layer = 0; layer < view.layers; ++layer) {
    const ImageUse last = std::exchange(uses_[IndexOf(view, layer)], use);
    if (last == use && (ordered || (use.access & kImageWrites) == 0)) continue;
    earlier_stages |= last.stages;
    barriers.push_back({.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                        .srcAccessMask = last.access,
                        .dstAccessMask = use.access,
                        .oldLayout = last.layout,
                        .newLayout = use.layout,
                        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                        .image = handle_,
                        .subresourceRange = RangeOf({view.surface, view.level, view.layer + layer},
                                                    AspectsOf(shape().planes()))});
  }
  if (barriers.empty()) return;
  vk_.CmdPipelineBarrier(commands_.Recording(), earlier_stages, use.stages, 0, 0, nullptr, 0,
                         nullptr, CountOf(barriers), barriers.data());
}

void GpuImage::Forget(const SurfaceView& view) {
  for (int layer = 0; layer < view.layers; ++layer) {
    uses_[IndexOf(view, layer)].layout = VK_IMAGE_LAYOUT_UNDEFINED;
  }
}

}  // namespace gnomon::vulkan
