#pragma once

#include "drivers/vulkan/memory.h"
#include "drivers/vulkan/pipelines.h"

namespace gnomon::vulkan {

// A VkDevice with what may outlast a frame. None of it holds a frame's contents or state.
struct Gpu {
  Gpu(const Instance& instance, const Adapter& adapter) : device(instance, adapter) {}

  LogicalDevice device;
  Memory memory{device};
  SetLayouts set_layouts{device};
  RenderPasses render_passes{device};
  Pipelines pipelines{device, set_layouts, render_passes};
};

}  // namespace gnomon::vulkan
