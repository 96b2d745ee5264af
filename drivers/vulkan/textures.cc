#include "drivers/vulkan/textures.h"

#include <algorithm>

#include "drivers/vulkan/shaders.h"
#include "drivers/vulkan/transfers.h"

namespace gnomon::vulkan {

Textures::Textures(const LogicalDevice& device, const Memory& memory, Commands& commands,
                   Descriptors& descriptors, const Frame& frame)
    : device_(device),
      commands_(commands),
      descriptors_(descriptors),
      blank_(static_cast<TextureId>(frame.textures.size())) {
  const auto add = [&](int width, int height) -> GpuImage& {
    return images_.emplace_back(
        device, memory, commands,
        GpuImage::Description{{width, height, SurfaceKind::kColor},
                              kColorFormat,
                              VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
  };
  for (const Texture& texture : frame.textures) add(texture.width, texture.height);
  if (std::ranges::any_of(frame.commands, [](const Command& command) {
        const auto* set = std::get_if<SetState>(&command);
        return set != nullptr && NeedsWideShader(set->state);
      })) {
    add(1, 1).Use({}, kSampled);
  }
}

void Textures::Upload(const Playback& playback) {
  for (int id = 0; id < blank_; ++id) Update({TextureId{id}, 0, 0, playback.texture(id)});
}

void Textures::Update(const UpdateTexture& update) {
  GpuImage& image = images_[update.texture];
  WriteImage(device_, commands_, {.x = update.x, .y = update.y, .texels = {update.texels}}, image);
  image.Use({}, kSampled);
}

VkDescriptorSet Textures::SetFor(const Sampler& sampler) {
  return descriptors_.SetFor({descriptors_.SamplerFor(sampler.filter, sampler.wrap),
                              images_[sampler.texture].View({}, VK_IMAGE_ASPECT_COLOR_BIT),
                              kSampled.layout});
}

}  // namespace gnomon::vulkan
