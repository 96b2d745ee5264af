#pragma once

#include <optional>

#include "drivers/vulkan/render_passes.h"
#include "drivers/vulkan/surfaces.h"

namespace gnomon::vulkan {

// A BeginPass in Vulkan's terms.
struct PassPlan {
  // A view of a surface, as the pass uses it.
  struct Slot {
    SurfaceView view{};
    VkImageAspectFlags aspects = 0;
    ImageUse use{};
  };

  PassShape shape{};
  PerPlane<LoadAndStore> operations{};
  Rect bounds{};
  std::optional<Slot> color{};
  std::optional<Slot> depth_stencil{};
  std::optional<Slot> color_resolve{};
  std::optional<Slot> depth_stencil_resolve{};

  // In the order of a render pass object's attachments.
  std::vector<Slot> Slots() const;
};

// The pass is dynamic if that is asked for, and also if it has one of two aspects, which a render
// pass object cannot. Throws Unsupported if the device has no such pass.
PassPlan PlanOf(const BeginPass& pass, bool dynamic, const Adapter& adapter, Surfaces& surfaces);

// Throws Unsupported if a draw of the pass cannot make the fetch.
void CheckFetch(const PassPlan& plan, const Fetch& fetch);

}  // namespace gnomon::vulkan
