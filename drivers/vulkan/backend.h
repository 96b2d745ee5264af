#pragma once

#include <memory>

#include "drivers/common/replayer.h"
#include "drivers/vulkan/gpu.h"
#include "drivers/vulkan/window.h"

namespace gnomon::vulkan {

// What the frames of one process share.
struct Host {
  std::unique_ptr<const Display> display{};  // Null if there is none.
  std::unique_ptr<Instance> instance{};
  Adapter adapter{};
  bool keeps_device = true;
  // A frame takes it, or else makes a new one, and puts it back only if all has gone well.
  std::shared_ptr<Gpu> idle_gpu{};
};

std::unique_ptr<Backend> NewBackend(Host& host, const Playback& playback);

}  // namespace gnomon::vulkan
