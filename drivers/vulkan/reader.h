#pragma once

#include "drivers/vulkan/gpu.h"
#include "drivers/vulkan/gpu_image.h"
#include "reference/frame/captures.h"

namespace gnomon::vulkan {

// Reads images back: by a copy where the device has one, and else by a shader's fetches. Each read
// submits all work, so no pass may be open.
class Reader {
 public:
  Reader(Gpu& gpu, Commands& commands, Descriptors& descriptors)
      : gpu_(gpu), vk_(gpu.device.vk()), commands_(commands), descriptors_(descriptors) {}

  void Read(GpuImage& image, const SurfaceView& view, Plane plane, int sample,
            CapturedPlanes& into);

 private:
  template <class Pixel>
  Image<Pixel> Copied(GpuImage& image, const SurfaceView& view, Plane plane);
  Image<StoredDepth> CopiedDepth(GpuImage& image, const SurfaceView& view);

  // Each word is four bytes of colour, the bits of a float, or a stencil value.
  Image<std::uint32_t> Fetched(GpuImage& image, const SurfaceView& view, Plane plane, int sample);
  Image<StoredDepth> DepthsFetchedAs(const Image<std::uint32_t>& floats, DepthFormat format);

  Gpu& gpu_;
  const DeviceFunctions& vk_;
  Commands& commands_;
  Descriptors& descriptors_;
};

}  // namespace gnomon::vulkan
