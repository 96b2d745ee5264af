#pragma once

#include <map>

#include "drivers/vulkan/descriptors.h"
#include "drivers/vulkan/pipeline_key.h"

namespace gnomon::vulkan {

// The push constants of shaders/read.comp.
struct ReadingConstants {
  std::int32_t width = 0;
  std::int32_t height = 0;
  std::int32_t sample = 0;
  std::int32_t is_color = 0;
};

// Builds each pipeline once. Those that draw one frame have one layout and the same dynamic state,
// so binding one disturbs nothing else.
class Pipelines {
 public:
  Pipelines(const LogicalDevice& device, SetLayouts& layouts, RenderPasses& render_passes);

  VkPipelineLayout layout() const { return layout_.get(); }
  VkPipeline For(PipelineKey key);

  // A compute pipeline that takes an image with these SourceBits in set 0, and a buffer in set 1.
  VkPipelineLayout reading_layout() const { return reading_layout_.get(); }
  VkPipeline ForReading(int source);

  // Bounds the memory that a long run takes. No pipeline may be in use.
  void Trim();

 private:
  Owned<VkPipelineCache> NewCache() const;
  Owned<VkPipeline> Build(const PipelineKey& key);

  const LogicalDevice& device_;
  const DeviceFunctions& vk_;
  RenderPasses& render_passes_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkPipelineLayout> reading_layout_;
  Owned<VkPipelineCache> cache_;  // Lets pipelines share compiled stages.
  ShaderModules modules_;
  std::map<PipelineKey, Owned<VkPipeline>> pipelines_;
  std::map<int, Owned<VkPipeline>> readers_;
};

}  // namespace gnomon::vulkan
