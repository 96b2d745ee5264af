#pragma once

#include <memory>
#include <vector>

#include "drivers/vulkan/instance.h"

namespace gnomon::vulkan {

// What a device has beyond Vulkan 1.0, by its version or by extensions, and what turns that on.
struct Extensions {
  bool swap_chain = false;
  bool mixed_layouts = false;  // One aspect can be read-only while the other is written.
  bool multiview = false;
  bool depth_stencil_resolve = false;
  bool dynamic_rendering = false;
  bool store_none = false;
  bool implicit_samples = false;
  bool stencil_export = false;
  bool dynamic_state = false;
  bool dynamic_state2 = false;
  bool dynamic_vertex_input = false;
  VkPhysicalDeviceExtendedDynamicState3FeaturesEXT dynamic_state3{};
  VkPhysicalDeviceDepthStencilResolveProperties resolves{};

  // For VkDeviceCreateInfo.
  std::vector<const char*> names{};
  void* feature_chain = nullptr;
  std::vector<std::shared_ptr<void>> links{};  // They own the chain.
};

Extensions ExtensionsOf(const Instance& instance, VkPhysicalDevice device);

}  // namespace gnomon::vulkan
