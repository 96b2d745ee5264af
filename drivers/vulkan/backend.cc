#include "drivers/vulkan/backend.h"

#include <exception>
#include <optional>

#include "drivers/vulkan/geometry.h"
#include "drivers/vulkan/passes.h"
#include "drivers/vulkan/reader.h"
#include "drivers/vulkan/textures.h"
#include "drivers/vulkan/timestamps.h"
#include "drivers/vulkan/transfers.h"

namespace gnomon::vulkan {
namespace {

std::shared_ptr<Gpu> TakeGpu(Host& host) {
  if (!host.idle_gpu) return std::make_shared<Gpu>(*host.instance, host.adapter);
  host.idle_gpu->pipelines.Trim();
  return std::exchange(host.idle_gpu, nullptr);
}

// Valid frames write no read-only plane, but Vulkan asks that of more of the state than has effect.
State WithoutWrites(State state, const BeginPass& pass) {
  if (pass.depth && pass.depth->read_only) state.depth.write = false;
  if (pass.stencil && pass.stencil->read_only) {
    for (StencilFace* face : {&state.stencil.front, &state.stencil.back}) {
      face->on_stencil_fail = face->on_depth_fail = face->on_pass = StencilOp::kKeep;
    }
  }
  return state;
}

// Vulkan has no command that resolves depth or stencil, only the end of a pass.
BeginPass PassThatResolves(const Frame& frame, const CopySurface& copy) {
  if (copy.from_rect != copy.to_rect || BoundsOf(frame, copy.from) != BoundsOf(frame, copy.to)) {
    throw Unsupported("Vulkan resolves depth and stencil only in place, between equal sizes");
  }
  BeginPass pass{.area = copy.to_rect};
  const Attachment resolved{.view = copy.from, .resolve = copy.to};
  if (copy.planes.depth) pass.depth = resolved;
  if (copy.planes.stencil) pass.stencil = resolved;
  return pass;
}

// One of a packed surface's two aspects is discarded, which a change of layout cannot do.
BeginPass PassThatDiscards(const DiscardSurface& discard) {
  const Attachment kept{discard.view};
  const Attachment dropped{discard.view, LoadOp::kDiscard, StoreOp::kDiscard};
  return {.depth = discard.planes.depth ? dropped : kept,
          .stencil = discard.planes.stencil ? dropped : kept};
}

// All that one frame keeps in a VkDevice.
class VulkanBackend final : public Backend {
 public:
  VulkanBackend(Host& host, const Playback& playback)
      : host_(host),
        playback_(playback),
        frame_(playback.frame()),
        keeps_gpu_(host.keeps_device),
        extended_dynamic_state_(frame_.paths.contains(Capability::kDynamicState)),
        gpu_(TakeGpu(host)),
        device_(gpu_->device),
        commands_(device_, gpu_->memory),
        descriptors_(device_, gpu_->set_layouts),
        surfaces_(*host.instance, host.display.get(), device_, gpu_->memory, commands_, frame_),
        passes_(device_, commands_, gpu_->render_passes, surfaces_,
                frame_.paths.contains(Capability::kDynamicRendering)),
        geometry_(device_.vk(), gpu_->memory, commands_, frame_),
        textures_(device_, gpu_->memory, commands_, descriptors_, frame_),
        reader_(*gpu_, commands_, descriptors_) {
    passes_.Bind(TargetPass(frame_.target));
    Upload();
    for (int id = 0; id < std::ssize(frame_.surfaces); ++id) {
      const Texels& texels = frame_.surfaces[id].texels;
      if (texels.planes() != Planes{})
        Transfer(UpdateSurface{.to = {SurfaceId{id}}, .texels = texels});
    }
  }

  VulkanBackend(const VulkanBackend&) = delete;
  VulkanBackend& operator=(const VulkanBackend&) = delete;

  ~VulkanBackend() override {
    if (keeps_gpu_ && std::uncaught_exceptions() == 0) host_.idle_gpu = gpu_;
  }

  // It always ends the pass, so that a frame's first clear can be a load operation.
  void Bind(Canvas canvas) override {
    switch (canvas) {
      case Canvas::kTarget: passes_.Bind(TargetPass(frame_.target)); break;
      case Canvas::kBitPlanes: BindWithSpareColor({kTargetDepthStencil}); break;
      case Canvas::kElsewhere:
        BindWithSpareColor(
            {surfaces_.Spare({1, 1, SurfaceKind::kDepthStencil, frame_.target.depth_format})});
        break;
    }
  }

  // A pipeline needs all of it, so it waits for a draw.
  void Apply(const State& /*state*/) override {}

  std::optional<Clear> Erase(const Clear& clear) override {
    if (clear.native) {
      // The state is bound, for the clear to ignore. Only a draw vouches for the vertex layout and
      // the fetch.
      State standing = playback_.state();
      standing.shader = Shader::kFlat;
      standing.layout = {};
      standing.fetch.reset();
      Prepare(standing);
    }
    const std::optional<Clear> masked = MaskedPartOf(clear);
    passes_.Execute(masked ? Clear{.color = clear.color, .depth = clear.depth, .rect = clear.rect}
                           : clear);
    return masked;
  }

  void Submit(const Draw& draw) override { DrawIn(playback_.state(), draw); }

  void Cover(State state) override {
    state.vertex_buffer = geometry_.covering_triangle();
    DrawIn(state, {.count = 3});
  }

  void Update(const UpdateBuffer& update) override { geometry_.Update(update); }

  void Update(const UpdateTexture& update) override {
    passes_.Close();
    textures_.Update(update);
  }

  // Nothing is submitted, as a wait would hide a missing barrier from the validation layer.
  void Upload() override {
    passes_.Close();
    geometry_.Upload(playback_);
    textures_.Upload(playback_);
  }

  CapturedPlanes Read(const Planes& planes) override {
    CapturedPlanes read;
    for (const Plane plane : ValuesOf<Plane>()) {
      if (planes.Has(plane)) ReadPlane(passes_.bound()[plane]->view, plane, 0, read);
    }
    return read;
  }

  CapturedPlanes ReadSurface(const Capture& capture) override {
    CapturedPlanes read;
    for (const Plane plane : ValuesOf<Plane>()) {
      if (!capture.planes.Has(plane)) continue;
      const SurfaceView view = capture.ViewOf(plane);
      if (plane == Plane::kStencil && !capture.direct &&
          surfaces_[view.surface].shape().samples == 1) {
        read.stencil = ReadBitPlanes(view);
      } else {
        ReadPlane(view, plane, capture.sample, read);
      }
    }
    return read;
  }

  void Begin(const BeginPass& pass) override {
    passes_.Bind(pass);
    passes_.Open();
    // With multiview, a pass starts with all state undefined.
    if (passes_.plan().shape.views > 1) bindings_.reset();
  }

  void End(const BeginPass& /*pass*/) override { Bind(Canvas::kTarget); }

  void Transfer(const CopySurface& copy) override {
    passes_.Close();
    if (copy.call == CopyCall::kResolve && !copy.planes.color) {
      ForEachLayer(copy.from.layers, [&](const auto& layer_of) {
        CopySurface one = copy;
        one.from = layer_of(copy.from);
        one.to = layer_of(copy.to);
        passes_.RunEmpty(PassThatResolves(frame_, one));
      });
    } else {
      CopyImage(device_, commands_, copy, surfaces_[copy.from.surface], surfaces_[copy.to.surface]);
    }
  }

  void Transfer(const UpdateSurface& update) override {
    passes_.Close();
    WriteImage(device_, commands_, update, surfaces_[update.to.surface]);
  }

  void Transfer(const DiscardSurface& discard) override {
    passes_.Close();
    GpuImage& image = surfaces_[discard.view.surface];
    if (discard.planes == image.shape().planes()) {
      image.Forget(discard.view);
      return;
    }
    ForEachLayer(discard.view.layers, [&](const auto& layer_of) {
      passes_.RunEmpty(PassThatDiscards({layer_of(discard.view), discard.planes}));
    });
  }

  void Finish() override {
    EndCommands();
    commands_.SubmitAndWait();
  }

  void Present() override {
    EndCommands();
    if (SwapChain* chain = surfaces_.swap_chain()) chain->Present();
    commands_.SubmitAndWait();
  }

  // The pass between keeps a device from joining the two.
  void Interrupt() override {
    passes_.Open();
    Bind(Canvas::kElsewhere);
    Erase({.color = kColorElsewhere, .depth = 0.375F, .stencil = 0x5a});
    Bind(Canvas::kTarget);
    passes_.Open();
  }

  // What has been recorded still runs, before the device is destroyed.
  bool Reset(const ResetDevice& /*reset*/) override {
    Finish();
    keeps_gpu_ = false;
    return false;
  }

  void CheckErrors() override { host_.instance->CheckValidation(); }

  std::unique_ptr<TimerQuery> NewTimerQuery() override {
    const auto recording = [this] {
      passes_.Close();
      return commands_.Recording();
    };
    return NewTimestamps(device_, recording, [this] { Finish(); });
  }

 private:
  // A pass of several layers would need multiview. Calls visit(what gives that layer of a view).
  template <class Visit>
  static void ForEachLayer(int layers, const Visit& visit) {
    for (int layer = 0; layer < layers; ++layer) {
      visit([&](const SurfaceView& view) {
        return SurfaceView{view.surface, view.level, view.layer + layer};
      });
    }
  }

  // Comes before anything that submits the command buffer.
  void EndCommands() {
    passes_.Close();
    bindings_.reset();
  }

  void ReadPlane(const SurfaceView& view, Plane plane, int sample, CapturedPlanes& into) {
    EndCommands();
    reader_.Read(surfaces_[view.surface], view, plane, sample, into);
  }

  void BindWithSpareColor(const SurfaceView& depth_stencil) {
    const Surface& shape = surfaces_[depth_stencil.surface].shape();
    const Rect bounds = shape.bounds(depth_stencil.level);
    BeginPass pass{
        .color = Attachment{{surfaces_.Spare({bounds.width, bounds.height, SurfaceKind::kColor})}}};
    if (shape.planes().depth) pass.depth = Attachment{depth_stencil};
    if (shape.planes().stencil) pass.stencil = Attachment{depth_stencil};
    passes_.Bind(pass);
  }

  Image<std::uint8_t> ReadBitPlanes(const SurfaceView& view) {
    BindWithSpareColor(view);
    Image<std::uint8_t> stencil = DrawBitPlanes(*this);
    Bind(Canvas::kTarget);
    return stencil;
  }

  Bindings& Prepare(const State& state) {
    passes_.Open();
    const PassPlan& pass = passes_.plan();
    const int samples = pass.shape.samples;
    const int fetched = state.fetch ? surfaces_[state.fetch->from.surface].shape().samples : 1;
    const PipelineKey key{pass.shape, ProgramOf(state, samples, fetched),
                          FixedStateOf(WithoutWrites(state, passes_.bound()), samples),
                          extended_dynamic_state_};
    if (!bindings_) bindings_.emplace(device_, commands_.Recording(), gpu_->pipelines.layout());
    bindings_->SetPipeline(gpu_->pipelines.For(key), key);
    bindings_->SetDynamicState(state, {pass.bounds.width, pass.bounds.height});
    return *bindings_;
  }

  VkDescriptorSet SetFor(const Fetch& fetch) {
    passes_.Open();
    CheckFetch(passes_.plan(), fetch);
    GpuImage& image = surfaces_[fetch.from.surface];
    VkDescriptorImageInfo source{
        .imageView = image.View(fetch.from, AspectOf(fetch.plane), fetch.swizzle),
        .imageLayout = image.LastUse(fetch.from).layout};
    if (!fetch.input_attachment) source.sampler = descriptors_.SamplerFor();
    return descriptors_.SetFor(source);
  }

  void DrawIn(const State& state, const Draw& draw) {
    VkDescriptorSet fetched = VK_NULL_HANDLE;
    if (state.fetch) fetched = SetFor(*state.fetch);
    Bindings& bindings = Prepare(state);
    bindings.SetConstants(state);
    for (int unit = 0; unit < std::ssize(state.samplers); ++unit) {
      if (unit < TextureCount(state.shader)) {
        bindings.SetDescriptors(unit, textures_.SetFor(state.samplers[unit]));
      } else if (NeedsWideShader(state)) {
        bindings.SetDescriptors(unit, textures_.BlankSet());
      }
    }
    if (state.fetch) {
      bindings.SetDescriptors(state.fetch->input_attachment ? kInputSet : kFetchSet, fetched);
    }
    geometry_.Submit(draw, state, bindings);
  }

  Host& host_;
  const Playback& playback_;
  const Frame& frame_;
  bool keeps_gpu_;
  bool extended_dynamic_state_;
  std::shared_ptr<Gpu> gpu_;
  const LogicalDevice& device_;
  Commands commands_;
  Descriptors descriptors_;
  Surfaces surfaces_;
  Passes passes_;
  Geometry geometry_;
  Textures textures_;
  Reader reader_;
  std::optional<Bindings> bindings_;
};

}  // namespace

std::unique_ptr<Backend> NewBackend(Host& host, const Playback& playback) {
  return std::make_unique<VulkanBackend>(host, playback);
}

}  // namespace gnomon::vulkan
