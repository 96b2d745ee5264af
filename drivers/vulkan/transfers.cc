#include "drivers/vulkan/transfers.h"

#include <utility>

#include "drivers/common/device.h"

namespace gnomon::vulkan {
namespace {

void CheckBlit(const Adapter& adapter, const GpuImage& image) {
  if (image.shape().samples > 1) throw Unsupported("Vulkan blits only images of one sample");
  if (!adapter.Has(image.format(),
                   VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT)) {
    throw Unsupported("the device cannot blit the format");
  }
}

VkImageBlit BlitOf(const CopySurface& copy) {
  const Rect& from = copy.from_rect;
  const Rect& to = copy.to_rect;
  VkImageBlit blit{LayersOf(copy.from, AspectsOf(copy.planes)),
                   {OffsetOf(from), {from.right(), from.bottom(), 1}},
                   LayersOf(copy.to, AspectsOf(copy.planes)),
                   {OffsetOf(to), {to.right(), to.bottom(), 1}}};
  if (copy.mirror_x) std::swap(blit.dstOffsets[0].x, blit.dstOffsets[1].x);
  if (copy.mirror_y) std::swap(blit.dstOffsets[0].y, blit.dstOffsets[1].y);
  return blit;
}

template <class Region>
Region RegionOf(const CopySurface& copy) {
  return {LayersOf(copy.from, AspectsOf(copy.planes)), OffsetOf(copy.from_rect),
          LayersOf(copy.to, AspectsOf(copy.planes)), OffsetOf(copy.to_rect),
          ExtentOf(copy.to_rect)};
}

}  // namespace

void CopyImage(const LogicalDevice& device, Commands& commands, const CopySurface& copy,
               GpuImage& from, GpuImage& to) {
  const DeviceFunctions& vk = device.vk();
  from.Use(copy.from, kCopySource);
  to.Use(copy.to, kCopyDestination);
  const auto record = [&](const auto& call, const auto& region, auto... filter) {
    call(commands.Recording(), from.handle(), kCopySource.layout, to.handle(),
         kCopyDestination.layout, 1, &region, filter...);
  };
  switch (copy.call) {
    case CopyCall::kCopy: record(vk.CmdCopyImage, RegionOf<VkImageCopy>(copy)); break;
    case CopyCall::kResolve: record(vk.CmdResolveImage, RegionOf<VkImageResolve>(copy)); break;
    case CopyCall::kBlit:
      CheckBlit(device.adapter(), from);
      record(vk.CmdBlitImage, BlitOf(copy), VK_FILTER_NEAREST);
      break;
  }
}

void WriteImage(const LogicalDevice& device, Commands& commands, const UpdateSurface& update,
                GpuImage& to) {
  const auto write = [&](Plane plane, const auto& pixels) {
    if (pixels.empty()) return;
    VkBuffer source = commands.Stage(std::as_bytes(std::span(pixels)));
    const VkBufferImageCopy region{.imageSubresource = LayersOf(update.to, AspectOf(plane)),
                                   .imageOffset = OffsetOf(update.rect()),
                                   .imageExtent = ExtentOf(update.rect())};
    to.Use(update.to, kCopyDestination);
    device.vk().CmdCopyBufferToImage(commands.Recording(), source, to.handle(),
                                     kCopyDestination.layout, 1, &region);
  };
  const auto& [color, depth, stencil] = update.texels;
  if (to.format() == kBlueFirstFormat) {
    Image<Rgba8> swapped = color;
    SwapRedAndBlue(swapped);
    write(Plane::kColor, swapped.pixels);
  } else {
    write(Plane::kColor, color.pixels);
  }
  if (!depth.empty() && InfoOf(*to.shape().depth_format).depth_bits == 16) {
    write(Plane::kDepth, std::vector<std::uint16_t>(depth.pixels.begin(), depth.pixels.end()));
  } else {
    write(Plane::kDepth, depth.pixels);
  }
  write(Plane::kStencil, stencil.pixels);
}

void SwapRedAndBlue(Image<Rgba8>& image) {
  for (Rgba8& pixel : image.pixels) std::swap(pixel[0], pixel[2]);
}

}  // namespace gnomon::vulkan
