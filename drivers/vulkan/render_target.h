#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "drivers/vulkan/gpu_image.h"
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

// A framebuffer with its images, and the render pass that is open on it. Only one target may have
// an open pass, and none while another is made.
class RenderTarget {
 public:
  // Given `depth_stencil_of`, a target of the same size, it shares that one's depth and stencil.
  RenderTarget(const LogicalDevice& device, const Memory& memory, Commands& commands,
               RenderPasses& passes, const Rect& bounds,
               const RenderTarget* depth_stencil_of = nullptr);

  const GpuImage& color() const { return color_; }
  const GpuImage& depth_stencil() const { return *depth_stencil_; }

  // Begins a pass that loads every plane, unless one is open.
  void Open();

  // Ends the open pass, if any, which stores every plane.
  void Close();

  // By load operations if it is whole and no pass is open, else by vkCmdClearAttachments. Neither
  // has a stencil mask. The pass stays open.
  void Execute(const Clear& clear);

 private:
  void Begin(const Clear& clear);

  const DeviceFunctions& vk_;
  Commands& commands_;
  RenderPasses& passes_;
  Rect bounds_;
  GpuImage color_;
  std::shared_ptr<const GpuImage> depth_stencil_;
  Owned<VkFramebuffer> framebuffer_;
  bool open_ = false;
};

}  // namespace gnomon::vulkan
