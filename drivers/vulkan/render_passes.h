#pragma once

#include <array>
#include <map>
#include <utility>

#include "drivers/vulkan/gpu_image.h"

namespace gnomon::vulkan {

template <class Value>
struct PerPlane {
  std::array<Value, 3> values{};

  Value& operator[](Plane plane) { return values[static_cast<int>(plane)]; }
  const Value& operator[](Plane plane) const { return values[static_cast<int>(plane)]; }
  friend auto operator<=>(const PerPlane&, const PerPlane&) = default;
};

// All of a pass that a pipeline or a framebuffer must agree with.
struct PassShape {
  bool dynamic = false;        // It is begun with vkCmdBeginRendering.
  PerPlane<VkFormat> formats;  // Undefined where nothing is attached.
  int samples = 1;             // That are drawn.
  bool implicit = false;       // The attachments have one sample nevertheless.
  int views = 1;
  PerPlane<VkResolveModeFlagBits> resolves;
  VkImageLayout depth_stencil_layout = kDepthStencilAttachment.layout;
  VkImageAspectFlags inputs = 0;  // What draws may read as an input attachment.

  bool Has(Plane plane) const { return formats[plane] != VK_FORMAT_UNDEFINED; }
  bool Resolves(Plane plane) const { return resolves[plane] != VK_RESOLVE_MODE_NONE; }
  bool ResolvesDepthStencil() const { return Resolves(Plane::kDepth) || Resolves(Plane::kStencil); }
  std::uint32_t view_mask() const { return views > 1 ? (1U << views) - 1 : 0; }
  VkMultisampledRenderToSingleSampledInfoEXT ImplicitSamples() const {
    return {.sType = VK_STRUCTURE_TYPE_MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_INFO_EXT,
            .multisampledRenderToSingleSampledEnable = VK_TRUE,
            .rasterizationSamples = SampleCount(samples)};
  }

  friend auto operator<=>(const PassShape&, const PassShape&) = default;
};

struct LoadAndStore {
  VkAttachmentLoadOp load = VK_ATTACHMENT_LOAD_OP_LOAD;
  VkAttachmentStoreOp store = VK_ATTACHMENT_STORE_OP_STORE;
  friend auto operator<=>(const LoadAndStore&, const LoadAndStore&) = default;
};

// Makes each render pass object once. Its attachments are those that it has of these: colour, depth
// and stencil, and where each of the two is resolved to. It changes no layout, and comes after all
// earlier uses of images as plain attachments.
class RenderPasses {
 public:
  explicit RenderPasses(const LogicalDevice& device) : device_(device) {}

  // Those of one shape are compatible.
  VkRenderPass For(const PassShape& shape, const PerPlane<LoadAndStore>& operations = {});

 private:
  const LogicalDevice& device_;
  std::map<std::pair<PassShape, PerPlane<LoadAndStore>>, Owned<VkRenderPass>> passes_;
};

}  // namespace gnomon::vulkan
