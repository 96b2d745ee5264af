#pragma once

#include <map>
#include <optional>
#include <vector>

#include "drivers/vulkan/swap_chain.h"
#include "reference/frame/frame.h"

namespace gnomon::vulkan {

// The images of a frame's surfaces. Each has only the usage that the frame needs, since a device
// may give up compression for any other.
class Surfaces {
 public:
  // The display is needed only for a window.
  Surfaces(const Instance& instance, const Display* display, const LogicalDevice& device,
           const Memory& memory, Commands& commands, const Frame& frame);

  // It is made when first asked for, which records nothing.
  GpuImage& operator[](SurfaceId id);

  // A surface that is none of the frame's, and is only drawn to and read back. Each shape has one.
  SurfaceId Spare(const Surface& shape);

  // All that the frame has, each plane of a view once for each way to read it.
  const std::vector<Fetch>& fetches() const { return fetches_; }

  // Null unless the target is a window.
  SwapChain* swap_chain() { return swap_chain_ ? &*swap_chain_ : nullptr; }

 private:
  void Plan(SurfaceId id, Surface shape);
  void PlanFor(const Command& command);
  GpuImage::Description DescriptionOf(SurfaceId id) const;

  const LogicalDevice& device_;
  const Memory& memory_;
  Commands& commands_;
  // That of the window, if there is one, since Vulkan resolves only between equal formats.
  VkFormat color_format_ = kColorFormat;
  std::map<SurfaceId, GpuImage::Description> plans_;
  std::vector<std::pair<Surface, SurfaceId>> spares_;
  std::vector<Fetch> fetches_;
  std::optional<SwapChain> swap_chain_;
  std::map<SurfaceId, GpuImage> images_;
};

}  // namespace gnomon::vulkan
