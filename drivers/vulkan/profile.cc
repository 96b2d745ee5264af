#include "drivers/vulkan/profile.h"

#include <algorithm>
#include <stdexcept>

namespace gnomon::vulkan {
namespace {

bool CanDrawTo(const Adapter& adapter, DepthFormat format) {
  return adapter.Has(ToVulkan(format), VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT);
}

VkSampleCountFlags CountsOf(const Adapter& adapter, DepthFormat format, VkImageUsageFlags usage) {
  return adapter.LimitsOf(ToVulkan(format), VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | usage)
      .sampleCounts;
}

// Those that can be drawn, and then read by a shader.
void AddSampleCounts(const Adapter& adapter, DeviceProfile& profile) {
  const VkPhysicalDeviceLimits& limits = adapter.properties.limits;
  if (limits.standardSampleLocations == VK_FALSE) return;
  const VkSampleCountFlags counts =
      limits.framebufferColorSampleCounts & limits.framebufferDepthSampleCounts &
      limits.framebufferStencilSampleCounts & limits.sampledImageColorSampleCounts &
      limits.sampledImageDepthSampleCounts & limits.sampledImageStencilSampleCounts &
      CountsOf(adapter, profile.depth_format, VK_IMAGE_USAGE_SAMPLED_BIT);
  for (const std::vector<SamplePosition>& pattern : StandardSamplePatterns()) {
    const auto samples = static_cast<int>(pattern.size());
    if ((counts & SampleCount(samples)) == 0) continue;
    profile.capabilities.insert(
        {CapabilityOfSamples(samples), Capability::kSampleMask, Capability::kAlphaToCoverage});
    profile.sample_positions.push_back(pattern);
  }
}

}  // namespace

DeviceProfile ProfileOf(const Adapter& adapter) {
  using enum Capability;
  const VkPhysicalDeviceLimits& limits = adapter.properties.limits;
  const auto* own = std::ranges::find_if(
      kUsualFormats, [&](DepthFormat format) { return CanDrawTo(adapter, format); });
  if (own == kUsualFormats.end()) {
    throw std::runtime_error(std::string(adapter.properties.deviceName) +
                             " has neither D24_UNORM_S8_UINT nor D32_SFLOAT_S8_UINT");
  }
  DeviceProfile profile{
      .api = Api::kVulkan,
      .subpixel_bits = static_cast<int>(limits.subPixelPrecisionBits),
      .depth_format = *own,
      .max_image_size = static_cast<int>(std::min(
          {limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight,
           limits.maxViewportDimensions[0], limits.maxViewportDimensions[1]})),
      .capabilities = {kTwoSidedStencil,
                       kPerFaceStencilValues,
                       kScissor,
                       kDepthBias,
                       kIndex32,
                       kPasses,
                       kLevels,
                       kLayers,
                       kReadOnly,
                       kDiscard,
                       kCopy,
                       kBlit,
                       kResolve,
                       kResolveModes,
                       kUpload,
                       kFetchDepth,
                       kFetchSwizzle,
                       kFetchAttached,
                       kInputAttachment,
                       kDepthOutput},
      .subtexel_bits = static_cast<int>(limits.subTexelPrecisionBits)};
  for (const DepthFormat format : ValuesOf<DepthFormat>()) {
    if (CanDrawTo(adapter, format)) profile.capabilities.insert(CapabilityOf(format));
  }
  AddSampleCounts(adapter, profile);

  const bool copies = std::ranges::all_of(kUsualFormats, [&](DepthFormat format) {
    return !CanDrawTo(adapter, format) ||
           CountsOf(adapter, format, VK_IMAGE_USAGE_TRANSFER_SRC_BIT) != 0;
  });
  const Extensions& has = adapter.extensions;
  for (const auto& [present, capability] : {
           std::pair{copies, kDepthReadback},
           std::pair{copies, kStencilReadback},
           std::pair{adapter.features.depthClamp == VK_TRUE, kDepthClamp},
           std::pair{adapter.features.depthBounds == VK_TRUE, kDepthBounds},
           std::pair{CountsOf(adapter, *own, VK_IMAGE_USAGE_SAMPLED_BIT) != 0, kFetchStencil},
           std::pair{has.multiview, kMultiview},
           std::pair{has.depth_stencil_resolve, kResolveDepthStencil},
           std::pair{has.implicit_samples, kImplicitSamples},
           std::pair{has.stencil_export, kStencilOutput},
           std::pair{has.dynamic_rendering, kOneAspect},
           std::pair{has.dynamic_rendering, kDynamicRendering},
           std::pair{has.dynamic_state, kDynamicState},
       }) {
    if (present) profile.capabilities.insert(capability);
  }
  return profile;
}

}  // namespace gnomon::vulkan
