#include "drivers/vulkan/reader.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "drivers/common/device.h"
#include "drivers/vulkan/transfers.h"

namespace gnomon::vulkan {
namespace {

constexpr ImageUse kComputedFrom{kSampled.layout, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                                 kSampled.access};
constexpr int kGroupSide = 8;  // As in shaders/read.comp.

template <class To, class From, class Convert>
Image<To> Converted(const Image<From>& from, const Convert& convert) {
  auto to = Image<To>::Filled(from.width, from.height);
  std::ranges::transform(from.pixels, to.pixels.begin(), convert);
  return to;
}

}  // namespace

void Reader::Read(GpuImage& image, const SurfaceView& view, Plane plane, int sample,
                  CapturedPlanes& into) {
  if (image.shape().samples == 1 &&
      (image.description().usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) != 0) {
    switch (plane) {
      case Plane::kColor:
        into.color = Copied<Rgba8>(image, view, plane);
        if (image.format() == kBlueFirstFormat) SwapRedAndBlue(into.color);
        break;
      case Plane::kDepth: into.depth = CopiedDepth(image, view); break;
      case Plane::kStencil: into.stencil = Copied<std::uint8_t>(image, view, plane); break;
    }
    return;
  }
  const Image<std::uint32_t> words = Fetched(image, view, plane, sample);
  const auto byte = [](std::uint32_t word) { return static_cast<std::uint8_t>(word); };
  switch (plane) {
    case Plane::kColor:
      into.color = Converted<Rgba8>(words, [&](std::uint32_t word) {
        return Rgba8{byte(word), byte(word >> 8), byte(word >> 16), byte(word >> 24)};
      });
      break;
    case Plane::kDepth: into.depth = DepthsFetchedAs(words, *image.shape().depth_format); break;
    case Plane::kStencil: into.stencil = Converted<std::uint8_t>(words, byte); break;
  }
}

template <class Pixel>
Image<Pixel> Reader::Copied(GpuImage& image, const SurfaceView& view, Plane plane) {
  const Rect bounds = image.shape().bounds(view.level);
  auto result = Image<Pixel>::Filled(bounds.width, bounds.height);
  const std::span bytes = std::as_writable_bytes(std::span(result.pixels));
  const GpuBuffer buffer =
      gpu_.memory.NewBuffer(bytes.size(), VK_BUFFER_USAGE_TRANSFER_DST_BIT, MemoryUse::kHostReads);
  const VkBufferImageCopy region{.imageSubresource = LayersOf(view, AspectOf(plane)),
                                 .imageExtent = ExtentOf(bounds)};
  image.Use(view, kCopySource);
  vk_.CmdCopyImageToBuffer(commands_.Recording(), image.handle(), kCopySource.layout,
                           buffer.handle(), 1, &region);
  commands_.AwaitCopies(VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
  commands_.SubmitAndWait();
  buffer.Read(bytes);
  return result;
}

Image<StoredDepth> Reader::CopiedDepth(GpuImage& image, const SurfaceView& view) {
  const int bits = InfoOf(*image.shape().depth_format).depth_bits;
  if (bits == 16) {
    return Converted<StoredDepth>(Copied<std::uint16_t>(image, view, Plane::kDepth),
                                  std::identity());
  }
  Image<StoredDepth> depth = Copied<StoredDepth>(image, view, Plane::kDepth);
  for (StoredDepth& pixel : depth.pixels)
    pixel &= UINT32_MAX >> (32 - bits);  // The rest is undefined.
  return depth;
}

Image<std::uint32_t> Reader::Fetched(GpuImage& image, const SurfaceView& view, Plane plane,
                                     int sample) {
  const Rect bounds = image.shape().bounds(view.level);
  auto result = Image<std::uint32_t>::Filled(bounds.width, bounds.height);
  const std::span bytes = std::as_writable_bytes(std::span(result.pixels));
  if ((image.description().usage & VK_IMAGE_USAGE_SAMPLED_BIT) == 0 ||
      bytes.size() > gpu_.device.adapter().properties.limits.maxStorageBufferRange) {
    throw Unsupported("the device can neither copy nor fetch the surface to read it back");
  }
  const GpuBuffer buffer = gpu_.memory.NewBuffer(bytes.size(), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                                                 MemoryUse::kHostReads);
  const std::array sets{
      descriptors_.NewSet(
          {descriptors_.SamplerFor(), image.View(view, AspectOf(plane)), kComputedFrom.layout}),
      descriptors_.NewSet(buffer.handle())};
  const ReadingConstants constants{bounds.width, bounds.height, sample,
                                   plane == Plane::kColor ? 1 : 0};
  VkPipelineLayout layout = gpu_.pipelines.reading_layout();
  VkCommandBuffer commands = commands_.Recording();
  image.Use(view, kComputedFrom);
  vk_.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                      gpu_.pipelines.ForReading(SourceBits(plane, image.shape().samples)));
  vk_.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, sets.size(),
                            sets.data(), 0, nullptr);
  vk_.CmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof constants,
                       &constants);
  vk_.CmdDispatch(commands, (bounds.width + kGroupSide - 1) / kGroupSide,
                  (bounds.height + kGroupSide - 1) / kGroupSide, 1);
  commands_.Await(kComputedFrom.stages, VK_ACCESS_SHADER_WRITE_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                  VK_ACCESS_HOST_READ_BIT);
  commands_.SubmitAndWait();
  buffer.Read(bytes);
  return result;
}

// A float has no bit to spare for 24, and a device's conversion may be a step off. So the nearest
// values and then their neighbours are uploaded and fetched, to see which gives each float.
Image<StoredDepth> Reader::DepthsFetchedAs(const Image<std::uint32_t>& floats, DepthFormat format) {
  if (IsFloat(format)) return floats;
  const auto farthest = static_cast<int>(FarthestDepth(format));
  const auto near = [&](int step) {
    return Converted<StoredDepth>(floats, [&](std::uint32_t bits) {
      const double depth = std::bit_cast<float>(bits);
      return static_cast<StoredDepth>(
          std::clamp<long>(std::lround(depth * farthest) + step, 0, farthest));
    });
  };
  Image<StoredDepth> depths = near(0);
  const GpuImage::Description description{
      {floats.width, floats.height, SurfaceKind::kDepthStencil, format},
      ToVulkan(format),
      VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  if (InfoOf(format).depth_bits < 24) return depths;
  GpuImage trial(gpu_.device, gpu_.memory, commands_, description);
  std::vector<bool> found(floats.pixels.size());
  for (const int step : {0, -1, 1}) {
    const UpdateSurface guess{.texels = {.depth = near(step)}};
    WriteImage(gpu_.device, commands_, guess, trial);
    const Image<std::uint32_t> fetched = Fetched(trial, {}, Plane::kDepth, 0);
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (found[i] || fetched.pixels[i] != floats.pixels[i]) continue;
      found[i] = true;
      depths.pixels[i] = guess.texels.depth.pixels[i];
    }
    if (std::ranges::count(found, false) == 0) break;
  }
  return depths;
}

}  // namespace gnomon::vulkan
