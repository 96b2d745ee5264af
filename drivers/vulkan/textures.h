#pragma once

#include <vector>

#include "drivers/vulkan/descriptors.h"
#include "drivers/vulkan/gpu_image.h"
#include "reference/frame/playback.h"

namespace gnomon::vulkan {

// A frame's textures. No pass may be open while they are made or written.
class Textures {
 public:
  Textures(const LogicalDevice& device, const Memory& memory, Commands& commands,
           Descriptors& descriptors, const Frame& frame);

  void Upload(const Playback& playback);
  void Update(const UpdateTexture& update);
  VkDescriptorSet SetFor(const Sampler& sampler);

  // For a unit that a wide shader names and does not read.
  VkDescriptorSet BlankSet() { return SetFor({blank_}); }

 private:
  const LogicalDevice& device_;
  Commands& commands_;
  Descriptors& descriptors_;
  TextureId blank_;  // It follows the frame's own, if the frame has a wide shader.
  std::vector<GpuImage> images_;
};

}  // namespace gnomon::vulkan
