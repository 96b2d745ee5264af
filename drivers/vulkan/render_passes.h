#pragma once

#include <map>
#include <tuple>

#include "drivers/vulkan/logical_device.h"
#include "reference/frame/frame.h"

namespace gnomon::vulkan {

// The render passes over one colour and one depth-stencil attachment. They differ only in their
// load operations, so any of them suits every framebuffer and pipeline.
class RenderPasses {
 public:
  RenderPasses(const LogicalDevice& device, DepthFormat format)
      : device_(device), format_(format) {}

  DepthFormat format() const { return format_; }

  // It clears these planes, loads the others and stores all.
  VkRenderPass Clearing(const Planes& cleared);

  VkRenderPass Compatible() { return Clearing({}); }

 private:
  const LogicalDevice& device_;
  DepthFormat format_;
  std::map<std::tuple<bool, bool, bool>, Owned<VkRenderPass>> passes_;
};

}  // namespace gnomon::vulkan
