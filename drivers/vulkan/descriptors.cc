#include "drivers/vulkan/descriptors.h"

namespace gnomon::vulkan {
namespace {

constexpr std::uint32_t kSetsInPool = 32;

}  // namespace

VkDescriptorSetLayout SetLayouts::For(VkDescriptorType type) {
  Owned<VkDescriptorSetLayout>& layout = layouts_[type];
  if (layout) return layout.get();
  VkDescriptorSetLayoutBinding binding{
      .descriptorType = type, .descriptorCount = 1, .stageFlags = VK_SHADER_STAGE_FRAGMENT_BIT};
  if (type != VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
    binding.stageFlags |= VK_SHADER_STAGE_COMPUTE_BIT;
  const DeviceFunctions& vk = device_.vk();
  layout = device_.Make(vk.CreateDescriptorSetLayout, vk.DestroyDescriptorSetLayout,
                        {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                         .bindingCount = 1,
                         .pBindings = &binding});
  return layout.get();
}

Owned<VkPipelineLayout> SetLayouts::NewPipelineLayout(const std::vector<VkDescriptorType>& sets,
                                                      const VkPushConstantRange& constants) {
  std::vector<VkDescriptorSetLayout> layouts;
  layouts.reserve(sets.size());
  for (const VkDescriptorType type : sets) layouts.push_back(For(type));
  return device_.Make(device_.vk().CreatePipelineLayout, device_.vk().DestroyPipelineLayout,
                      {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                       .setLayoutCount = CountOf(layouts),
                       .pSetLayouts = layouts.data(),
                       .pushConstantRangeCount = 1,
                       .pPushConstantRanges = &constants});
}

VkSampler Descriptors::SamplerFor(Filter filter, Wrap wrap) {
  Owned<VkSampler>& sampler = samplers_[{filter, wrap}];
  if (sampler) return sampler.get();
  const VkFilter mode = filter == Filter::kBilinear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  const VkSamplerAddressMode address = wrap == Wrap::kRepeat
                                           ? VK_SAMPLER_ADDRESS_MODE_REPEAT
                                           : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  sampler = device_.Make(vk_.CreateSampler, vk_.DestroySampler,
                         {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                          .magFilter = mode,
                          .minFilter = mode,
                          .addressModeU = address,
                          .addressModeV = address,
                          .addressModeW = address});
  return sampler.get();
}

VkDescriptorSet Descriptors::SetFor(const VkDescriptorImageInfo& image) {
  VkDescriptorSet& set = sets_[{image.sampler, image.imageView, image.imageLayout}];
  if (set == VK_NULL_HANDLE) set = NewSet(image);
  return set;
}

VkDescriptorSet Descriptors::NewSet(const VkDescriptorImageInfo& image) {
  return NewSet(image.sampler == VK_NULL_HANDLE ? VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT
                                                : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                &image, nullptr);
}

VkDescriptorSet Descriptors::NewSet(VkBuffer storage) {
  const VkDescriptorBufferInfo buffer{storage, 0, VK_WHOLE_SIZE};
  return NewSet(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, nullptr, &buffer);
}

VkDescriptorSet Descriptors::NewSet(VkDescriptorType type, const VkDescriptorImageInfo* image,
                                    const VkDescriptorBufferInfo* buffer) {
  Pools& pools = pools_[type];
  if (pools.sets_left == 0) {
    const VkDescriptorPoolSize size{type, kSetsInPool};
    pools.all.push_back(device_.Make(vk_.CreateDescriptorPool, vk_.DestroyDescriptorPool,
                                     {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                      .maxSets = kSetsInPool,
                                      .poolSizeCount = 1,
                                      .pPoolSizes = &size}));
    pools.sets_left = kSetsInPool;
  }
  --pools.sets_left;
  VkDescriptorSetLayout layout = layouts_.For(type);
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pools.all.back().get(),
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  vk_.AllocateDescriptorSets(device_.handle(), &info, &set);
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set,
                                   .descriptorCount = 1,
                                   .descriptorType = type,
                                   .pImageInfo = image,
                                   .pBufferInfo = buffer};
  vk_.UpdateDescriptorSets(device_.handle(), 1, &write, 0, nullptr);
  return set;
}

}  // namespace gnomon::vulkan
