#pragma once

#include <optional>

#include "drivers/vulkan/geometry.h"
#include "drivers/vulkan/pipelines.h"
#include "drivers/vulkan/render_target.h"
#include "drivers/vulkan/textures.h"
#include "reference/frame/captures.h"

namespace gnomon::vulkan {

// A VkDevice with all that a frame keeps in it, which a ResetDevice destroys.
class Session {
 public:
  Session(const Instance& instance, const Adapter& adapter, const Frame& frame);

  // Uploads buffers and textures as they stand, and gives the target kInitialContents.
  void Restore(const Playback& playback);

  void Execute(const Clear& clear, const State& state);
  void Execute(const Draw& draw, const State& state) { DrawTo(target_, draw, state); }
  void Execute(const UpdateBuffer& update) { geometry_.Update(update); }
  void Execute(const UpdateTexture& update);
  void InterruptPass();
  void Finish();
  CapturedPlanes Read(const Capture& capture);

  const LogicalDevice& device() const { return device_; }
  VkCommandBuffer OutsideRenderPass();

 private:
  Bindings& Bind(const State& state);
  void DrawTo(RenderTarget& target, const Draw& draw, const State& state);
  void DrawStencilClear(const Clear& clear);

  template <class Pixel>
  Image<Pixel> ReadAspect(const GpuImage& image, VkImageAspectFlags aspect);
  Image<StoredDepth> ReadDepth();
  Image<std::uint8_t> ReadBitPlanes();

  Target size_;
  LogicalDevice device_;
  Memory memory_;
  Commands commands_;
  RenderPasses passes_;
  RenderTarget target_;
  RenderTarget elsewhere_;
  std::optional<RenderTarget> bit_planes_;
  Geometry geometry_;
  Textures textures_;
  Pipelines pipelines_;
  std::optional<Bindings> bindings_;
};

}  // namespace gnomon::vulkan
