#pragma once

#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "drivers/vulkan/logical_device.h"

namespace gnomon::vulkan {

// Every set holds one descriptor, so its type gives its layout.
class SetLayouts {
 public:
  explicit SetLayouts(const LogicalDevice& device) : device_(device) {}

  VkDescriptorSetLayout For(VkDescriptorType type);

  Owned<VkPipelineLayout> NewPipelineLayout(const std::vector<VkDescriptorType>& sets,
                                            const VkPushConstantRange& constants);

 private:
  const LogicalDevice& device_;
  std::map<VkDescriptorType, Owned<VkDescriptorSetLayout>> layouts_;
};

// A frame's samplers and descriptor sets.
class Descriptors {
 public:
  Descriptors(const LogicalDevice& device, SetLayouts& layouts)
      : device_(device), vk_(device.vk()), layouts_(layouts) {}

  VkSampler SamplerFor(Filter filter = Filter::kNearest, Wrap wrap = Wrap::kClamp);

  // The same set each time, so the view must last as long as the frame. With no sampler it is an
  // input attachment.
  VkDescriptorSet SetFor(const VkDescriptorImageInfo& image);

  VkDescriptorSet NewSet(const VkDescriptorImageInfo& image);
  VkDescriptorSet NewSet(VkBuffer storage);

 private:
  struct Pools {
    std::vector<Owned<VkDescriptorPool>> all;
    std::uint32_t sets_left = 0;  // In the last.
  };

  VkDescriptorSet NewSet(VkDescriptorType type, const VkDescriptorImageInfo* image,
                         const VkDescriptorBufferInfo* buffer);

  const LogicalDevice& device_;
  const DeviceFunctions& vk_;
  SetLayouts& layouts_;
  std::map<std::pair<Filter, Wrap>, Owned<VkSampler>> samplers_;
  std::map<VkDescriptorType, Pools> pools_;
  std::map<std::tuple<VkSampler, VkImageView, VkImageLayout>, VkDescriptorSet> sets_;
};

}  // namespace gnomon::vulkan
