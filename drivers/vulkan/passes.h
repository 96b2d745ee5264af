#pragma once

#include <map>
#include <utility>
#include <vector>

#include "drivers/vulkan/pass_plan.h"

namespace gnomon::vulkan {

// The pass that is bound, and whether it is open in the command buffer.
class Passes {
 public:
  // With `dynamic`, no pass has a render pass object.
  Passes(const LogicalDevice& device, Commands& commands, RenderPasses& render_passes,
         Surfaces& surfaces, bool dynamic)
      : device_(device),
        vk_(device.vk()),
        commands_(commands),
        render_passes_(render_passes),
        surfaces_(surfaces),
        dynamic_(dynamic) {}

  const BeginPass& bound() const { return bound_; }
  const PassPlan& plan() const { return plan_; }  // Of the open pass.

  // Closes the open pass first.
  void Bind(const BeginPass& pass);

  // Each time that it opens, a pass does its loads, and each time that it closes, its resolves and
  // stores. Neither does anything if the pass is so already.
  void Open();
  void Close();

  // Opens and closes another pass, and leaves the bound one closed.
  void RunEmpty(const BeginPass& pass);

  // By load operations if it is whole and the pass is closed, else by vkCmdClearAttachments.
  // Neither has a stencil mask. The pass stays open.
  void Execute(const Clear& clear);

 private:
  void Begin(const BeginPass& pass);
  void PrepareImages();
  VkImageView ViewOf(const PassPlan::Slot& slot);
  void BeginRenderPass(const Rect& area, const PerPlane<VkClearValue>& values);
  void BeginRendering(const Rect& area, const PerPlane<VkClearValue>& values);

  const LogicalDevice& device_;
  const DeviceFunctions& vk_;
  Commands& commands_;
  RenderPasses& render_passes_;
  Surfaces& surfaces_;
  bool dynamic_;
  BeginPass bound_;
  PassPlan plan_;
  bool open_ = false;
  std::map<std::pair<PassShape, std::vector<VkImageView>>, Owned<VkFramebuffer>> framebuffers_;
};

}  // namespace gnomon::vulkan
