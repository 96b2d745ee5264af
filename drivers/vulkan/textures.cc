#include "drivers/vulkan/textures.h"

namespace gnomon::vulkan {
namespace {

constexpr VkDescriptorType kDescriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr std::size_t kSamplerKinds = ValuesOf<Filter>().size() * ValuesOf<Wrap>().size();

}  // namespace

Textures::Textures(const LogicalDevice& device, const Memory& memory, Commands& commands,
                   const Frame& frame)
    : device_(device), vk_(device.vk()) {
  const VkDescriptorSetLayoutBinding binding{.descriptorType = kDescriptorType,
                                             .descriptorCount = 1,
                                             .stageFlags = VK_SHADER_STAGE_FRAGMENT_BIT};
  layout_ = device.Make(vk_.CreateDescriptorSetLayout, vk_.DestroyDescriptorSetLayout,
                        {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                         .bindingCount = 1,
                         .pBindings = &binding});
  if (frame.textures.empty()) return;

  for (const Texture& texture : frame.textures) {
    images_.emplace_back(
        device, memory, commands,
        GpuImage::Description{texture.width, texture.height, kColorFormat,
                              VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                              kSampled});
  }
  const auto sets = static_cast<std::uint32_t>(images_.size() * kSamplerKinds);
  const VkDescriptorPoolSize size{kDescriptorType, sets};
  pool_ = device.Make(vk_.CreateDescriptorPool, vk_.DestroyDescriptorPool,
                      {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                       .maxSets = sets,
                       .poolSizeCount = 1,
                       .pPoolSizes = &size});
}

void Textures::Upload(const Playback& playback) const {
  int index = 0;
  for (const GpuImage& image : images_) image.Write(0, 0, playback.texture(index++));
}

void Textures::Update(const UpdateTexture& update) const {
  images_[update.texture].Write(update.x, update.y, update.texels);
}

VkDescriptorSet Textures::SetFor(const Sampler& sampler) {
  VkDescriptorSet& set = sets_[{sampler.texture, sampler.filter, sampler.wrap}];
  if (set != VK_NULL_HANDLE) return set;
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool_.get(),
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout_.get()};
  vk_.AllocateDescriptorSets(device_.handle(), &info, &set);
  const VkDescriptorImageInfo image{SamplerFor(sampler.filter, sampler.wrap),
                                    images_[sampler.texture].view(), kSampled.layout};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set,
                                   .descriptorCount = 1,
                                   .descriptorType = kDescriptorType,
                                   .pImageInfo = &image};
  vk_.UpdateDescriptorSets(device_.handle(), 1, &write, 0, nullptr);
  return set;
}

VkSampler Textures::SamplerFor(Filter filter, Wrap wrap) {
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

}  // namespace gnomon::vulkan
