#pragma once

#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "drivers/vulkan/gpu_image.h"
#include "reference/frame/playback.h"

namespace gnomon::vulkan {

// A frame's textures, and a descriptor set for each way in which one is sampled. No render pass
// may be open while they are written.
class Textures {
 public:
  Textures(const LogicalDevice& device, const Memory& memory, Commands& commands,
           const Frame& frame);

  VkDescriptorSetLayout layout() const { return layout_.get(); }

  void Upload(const Playback& playback) const;
  void Update(const UpdateTexture& update) const;
  VkDescriptorSet SetFor(const Sampler& sampler);

 private:
  VkSampler SamplerFor(Filter filter, Wrap wrap);

  const LogicalDevice& device_;
  const DeviceFunctions& vk_;
  std::vector<GpuImage> images_;
  std::map<std::pair<Filter, Wrap>, Owned<VkSampler>> samplers_;
  Owned<VkDescriptorSetLayout> layout_;
  Owned<VkDescriptorPool> pool_;
  std::map<std::tuple<int, Filter, Wrap>, VkDescriptorSet> sets_;
};

}  // namespace gnomon::vulkan
