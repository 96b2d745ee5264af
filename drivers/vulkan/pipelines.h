#pragma once

#include <array>
#include <map>

#include "drivers/vulkan/logical_device.h"
#include "reference/frame/state.h"

namespace gnomon::vulkan {

// The part of a State that is built into a pipeline. Bindings sends the rest.
struct PipelineKey {
  struct Face {
    Compare compare{};
    StencilOp on_stencil_fail{};
    StencilOp on_depth_fail{};
    StencilOp on_pass{};
    friend auto operator<=>(const Face&, const Face&) = default;
  };

  Shader shader{};
  Compare alpha_test{};
  int stride = 0;
  int position_size = 0;
  std::array<int, 4> offsets{};  // Of the attributes, by location.
  CullMode cull{};
  Winding front_face{};
  bool depth_test = false;
  bool depth_write = false;
  Compare depth_compare{};
  bool depth_clamp = false;
  bool depth_bias = false;
  bool depth_bounds = false;
  bool stencil_test = false;
  Face front{};
  Face back{};
  ColorMask color_mask{};
  Blend blend{};
  friend auto operator<=>(const PipelineKey&, const PipelineKey&) = default;
};

// Builds each pipeline once. All have one layout and the same dynamic state, so binding one
// disturbs nothing else.
class Pipelines {
 public:
  Pipelines(const LogicalDevice& device, VkRenderPass pass, VkDescriptorSetLayout texture_layout);

  VkPipelineLayout layout() const { return layout_.get(); }
  VkPipeline For(const State& state);

 private:
  struct Modules {
    Owned<VkShaderModule> vertex;
    Owned<VkShaderModule> fragment;
  };

  const Modules& ModulesOf(Shader shader);
  Owned<VkPipeline> Build(const PipelineKey& key);

  const LogicalDevice& device_;
  const DeviceFunctions& vk_;
  VkRenderPass pass_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkPipelineCache> cache_;  // Lets pipelines share compiled stages.
  std::map<Shader, Modules> modules_;
  std::map<PipelineKey, Owned<VkPipeline>> pipelines_;
};

}  // namespace gnomon::vulkan
