#pragma once

#include <array>
#include <map>
#include <tuple>
#include <vector>

#include "drivers/d3d12/pipelines.h"
#include "drivers/d3d12/surfaces.h"
#include "reference/frame/playback.h"

namespace gnomon::d3d12 {

// A frame's textures, and the descriptors through which shaders read them and its surfaces.
class ShaderViews {
 public:
  ShaderViews(Gpu& gpu, const Frame& frame);

  // Gives every texture the contents that it has in the playback.
  void Upload(const Playback& playback);

  void Update(const UpdateTexture& update);

  // Binds what the state's shader reads, where it is not already. The root signature has been set.
  void Use(const State& state, Surfaces& surfaces);

 private:
  UINT DescriptorOf(GpuImage& image, const SurfaceView& view, Plane plane);
  void Bind(UINT parameter, D3D12_GPU_DESCRIPTOR_HANDLE descriptor);

  Gpu& gpu_;
  std::vector<GpuImage> textures_;
  // A descriptor is written once, since the GPU reads it only when the list runs. The first is
  // null.
  DescriptorHeap views_;
  DescriptorHeap samplers_;
  std::map<std::tuple<const GpuImage*, UINT>, UINT> descriptors_;  // By subresource.
  UINT64 bound_in_list_ = 0;
  std::array<UINT64, kFirstSamplerAt + kSamplerCount> bound_{};
};

}  // namespace gnomon::d3d12
