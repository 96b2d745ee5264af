#include "drivers/vulkan/session.h"

#include "drivers/common/bit_planes.h"

namespace gnomon::vulkan {

Session::Session(const Instance& instance, const Adapter& adapter, const Frame& frame)
    : size_(frame.target),
      device_(instance, adapter),
      memory_(device_),
      commands_(device_, memory_),
      passes_(device_, DepthFormatOf(frame.target, adapter.profile)),
      target_(device_, memory_, commands_, passes_, frame.target.bounds()),
      elsewhere_(device_, memory_, commands_, passes_, {0, 0, 1, 1}),
      geometry_(device_.vk(), memory_, commands_, frame),
      textures_(device_, memory_, commands_, frame),
      pipelines_(device_, passes_.Compatible(), textures_.layout()) {}

// Nothing is submitted, as a wait would hide a missing barrier from the validation layer.
void Session::Restore(const Playback& playback) {
  target_.Close();
  geometry_.Upload(playback);
  textures_.Upload(playback);
  target_.Execute(kInitialContents);
  target_.Close();
}

void Session::Execute(const Clear& clear, const State& state) {
  if (clear.native) {
    // The state is bound, for the clear to ignore. Only a draw vouches for the vertex layout.
    State standing = state;
    standing.shader = Shader::kFlat;
    standing.layout = {};
    target_.Open();
    Bind(standing);
  }
  if (!clear.stencil || clear.stencil_mask == 0xff) {
    target_.Execute(clear);
    return;
  }
  target_.Execute({.color = clear.color, .depth = clear.depth, .rect = clear.rect});
  DrawStencilClear(clear);
}

void Session::Execute(const UpdateTexture& update) {
  target_.Close();
  textures_.Update(update);
}

// The pass between keeps a driver from joining the two.
void Session::InterruptPass() {
  target_.Open();
  target_.Close();
  elsewhere_.Execute({.color = Float4{1, 0, 1, 0}, .depth = 0.375F, .stencil = 0x5a});
  elsewhere_.Close();
  target_.Open();
}

void Session::Finish() {
  target_.Close();
  bindings_.reset();
  commands_.SubmitAndWait();
}

VkCommandBuffer Session::OutsideRenderPass() {
  target_.Close();
  return commands_.Recording();
}

CapturedPlanes Session::Read(const Capture& capture) {
  target_.Close();
  CapturedPlanes planes{.name = capture.name};
  if (capture.planes.color) {
    planes.color = ReadAspect<Rgba8>(target_.color(), VK_IMAGE_ASPECT_COLOR_BIT);
  }
  if (capture.planes.depth &&
      device_.adapter().profile.capabilities.contains(Capability::kDepthReadback)) {
    planes.depth = ReadDepth();
  }
  if (capture.planes.stencil) {
    planes.stencil = capture.direct ? ReadAspect<std::uint8_t>(target_.depth_stencil(),
                                                               VK_IMAGE_ASPECT_STENCIL_BIT)
                                    : ReadBitPlanes();
  }
  return planes;
}

Bindings& Session::Bind(const State& state) {
  if (!bindings_) bindings_.emplace(device_.vk(), commands_.Recording(), pipelines_.layout());
  bindings_->SetPipeline(pipelines_.For(state));
  bindings_->SetDynamicState(state, size_);
  return *bindings_;
}

void Session::DrawTo(RenderTarget& target, const Draw& draw, const State& state) {
  target.Open();
  Bindings& bindings = Bind(state);
  bindings.SetConstants(state);
  for (int unit = 0; unit < TextureCount(state.shader); ++unit) {
    bindings.SetTexture(unit, textures_.SetFor(state.samplers[unit]));
  }
  geometry_.Submit(draw, state, bindings);
}

// No clear of Vulkan's has a mask, so engines draw one that needs it.
void Session::DrawStencilClear(const Clear& clear) {
  DrawTo(target_, {.count = 3},
         {.stencil = {.test = true,
                      .front = {.on_pass = StencilOp::kReplace,
                                .reference = *clear.stencil,
                                .write_mask = clear.stencil_mask}},
          .scissor_test = true,
          .scissor = clear.rect.value_or(size_.bounds()),
          .color_mask = ColorMask::kNone,
          .vertex_buffer = geometry_.covering_triangle()});
}

template <class Pixel>
Image<Pixel> Session::ReadAspect(const GpuImage& image, VkImageAspectFlags aspect) {
  auto result = Image<Pixel>::Filled(size_.width, size_.height);
  const std::span bytes = std::as_writable_bytes(std::span(result.pixels));
  const GpuBuffer buffer =
      memory_.NewBuffer(bytes.size(), VK_BUFFER_USAGE_TRANSFER_DST_BIT, MemoryUse::kHostReads);
  image.CopyTo(buffer.handle(), aspect);
  Finish();
  buffer.Read(bytes);
  return result;
}

Image<StoredDepth> Session::ReadDepth() {
  auto depth = ReadAspect<StoredDepth>(target_.depth_stencil(), VK_IMAGE_ASPECT_DEPTH_BIT);
  if (passes_.format() == DepthFormat::kD24S8) {
    for (StoredDepth& pixel : depth.pixels) pixel &= kMaxD24;  // The top byte is undefined.
  }
  return depth;
}

Image<std::uint8_t> Session::ReadBitPlanes() {
  if (!bit_planes_) {
    bit_planes_.emplace(device_, memory_, commands_, passes_, size_.bounds(), &target_);
  }
  bit_planes_->Execute({.color = Float4{}});
  for (const State& state : BitPlaneStates(geometry_.covering_triangle())) {
    DrawTo(*bit_planes_, {.count = 3}, state);
  }
  bit_planes_->Close();
  return StencilFromBitPlanes(ReadAspect<Rgba8>(bit_planes_->color(), VK_IMAGE_ASPECT_COLOR_BIT));
}

}  // namespace gnomon::vulkan
