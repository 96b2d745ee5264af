#include <optional>

#include "drivers/common/driver_main.h"
#include "drivers/common/replayer.h"
#include "drivers/d3d12/geometry.h"
#include "drivers/d3d12/profile.h"
#include "drivers/d3d12/render_pass.h"
#include "drivers/d3d12/shader_views.h"
#include "drivers/d3d12/timestamps.h"
#include "drivers/dxgi/transfers.h"
#include "drivers/windows/lease.h"

namespace gnomon::d3d12 {
namespace {

// What outlives a frame.
struct Kept {
  explicit Kept(const Library& library) : gpu(library.NewDevice()), pipelines(gpu, library) {}

  Gpu gpu;
  Pipelines pipelines;
};

class D3d12Backend final : public Backend {
 public:
  D3d12Backend(const Library& library, std::unique_ptr<Kept>& shelf, const Playback& playback)
      : playback_(playback),
        frame_(playback.frame()),
        kept_(shelf, library),
        gpu_(kept_->gpu),
        surfaces_(gpu_, library.factory(), frame_),
        output_(gpu_),
        geometry_(gpu_, frame_),
        views_(gpu_, frame_) {
    kept_->pipelines.Trim();
    Upload();
    AttachPass();
  }
  D3d12Backend(const D3d12Backend&) = delete;
  D3d12Backend& operator=(const D3d12Backend&) = delete;
  ~D3d12Backend() override { gpu_.Abandon(); }

  void Bind(Canvas canvas) override {
    switch (canvas) {
      case Canvas::kTarget: AttachPass(); break;
      case Canvas::kBitPlanes:
        AttachSpare(frame_.target.bounds(), dxgi::kColorFormat, AttachedOf({}));
        break;
      case Canvas::kElsewhere: AttachElsewhere(); break;
    }
  }

  void Apply(const State& state) override {
    kept_->pipelines.Apply(state, output_.attached().bound);
  }

  std::optional<Clear> Erase(const Clear& clear) override {
    if (render_pass_) return clear;
    const std::optional<Clear> masked = MaskedPartOf(clear);
    Clear plain = clear;
    if (masked) plain.stencil.reset();
    output_.Erase(plain);
    return masked;
  }

  void Submit(const Draw& draw) override { DrawIn(playback_.state(), draw); }

  void Cover(State state) override {
    state.vertex_buffer = geometry_.covering_triangle();
    Apply(state);
    DrawIn(state, {.count = 3});
  }

  void Update(const UpdateBuffer& update) override { geometry_.Update(update); }
  void Update(const UpdateTexture& update) override { views_.Update(update); }

  void Upload() override {
    geometry_.Upload(playback_);
    views_.Upload(playback_);
  }

  CapturedPlanes Read(const Planes& planes) override {
    return spare_ ? spare_->Read({}, planes) : ReadWhole({.planes = planes, .direct = true});
  }

  void Begin(const BeginPass& pass) override {
    AttachPass();
    if (CanBeRenderPass(pass, gpu_.features())) {
      render_pass_.emplace(gpu_, surfaces_, output_, pass);
      return;
    }
    surfaces_.Load(pass);
    if (const std::optional<Clear> clear = LoadClearOf(pass)) output_.Erase(*clear);
  }

  void End(const BeginPass& pass) override {
    if (render_pass_) {
      render_pass_->End();
      render_pass_.reset();
    } else {
      surfaces_.Store(pass);
    }
    AttachPass();
  }

  void Transfer(const CopySurface& copy) override { surfaces_.Copy(copy); }

  void Transfer(const UpdateSurface& update) override {
    surfaces_[update.to].Update(update);
    gpu_.FinishIfLaden();
  }

  void Transfer(const DiscardSurface& discard) override {
    surfaces_[discard.view].Discard(discard.view, discard.planes, std::nullopt);
  }

  CapturedPlanes ReadSurface(const Capture& capture) override {
    const auto cover = [&](DXGI_FORMAT format, const State& state) {
      AttachSpare(BoundsOf(frame_, capture), format, {});
      Cover(state);
      return Read({.color = true}).color;
    };
    const bool multisampled = surfaces_[capture.ViewOf(Plane::kColor)].shape().samples > 1;
    CapturedPlanes read =
        multisampled ? dxgi::ReadSample(frame_, capture, cover) : ReadWhole(capture);
    AttachPass();
    Apply(playback_.state());
    return read;
  }

  void Finish() override { gpu_.Finish(); }

  void Present() override {
    surfaces_.Present();
    AttachPass();
  }

  // A clear uses no binding, so it takes a draw. The frame's dynamic state stays, so that none of
  // it is sent again.
  void Interrupt() override {
    AttachElsewhere();
    Erase({.color = kColorElsewhere});
    DrawIn({.vertex_buffer = geometry_.covering_triangle()}, {.count = 3});
    AttachPass();
  }

  bool Reset(const ResetDevice& /*reset*/) override {
    Finish();
    kept_.KeepNothing();
    return false;
  }

  void CheckErrors() override { gpu_.CheckErrors(); }

  std::unique_ptr<TimerQuery> NewTimerQuery() override { return NewTimer(gpu_); }

 private:
  Attached AttachedOf(const SurfaceView& view) { return {&surfaces_[view], view}; }

  void AttachPass() {
    const BeginPass& pass = playback_.pass();
    output_.Attach({.bound = playback_.bound(),
                    .color = pass.color ? AttachedOf(pass.color->view) : Attached{},
                    .depth_stencil = pass.depth ? AttachedOf(pass.depth->view) : Attached{},
                    .read_only = playback_.binding().read_only});
    spare_.reset();
  }

  void AttachSpare(const Rect& bounds, DXGI_FORMAT format, const Attached& depth_stencil) {
    spare_.emplace(gpu_, Surface{bounds.width, bounds.height, SurfaceKind::kColor},
                   GpuImage::Role::kDrawn, format);
    output_.Attach({{bounds.width, bounds.height}, {&*spare_}, depth_stencil});
  }

  // As large as the target, so that the frame's viewport and scissor lie inside.
  void AttachElsewhere() {
    const Target& target = frame_.target;
    if (!elsewhere_) {
      elsewhere_.emplace(gpu_, Surface{target.width, target.height, SurfaceKind::kColor},
                         GpuImage::Role::kDrawn);
    }
    output_.Attach({{target.width, target.height}, {&*elsewhere_}});
  }

  void DrawIn(const State& state, const Draw& draw) {
    output_.Prepare();
    kept_->pipelines.Use(state, frame_, output_.attached());
    views_.Use(state, surfaces_);
    geometry_.Submit(draw, state);
  }

  CapturedPlanes ReadWhole(const Capture& capture) {
    const Planes& planes = capture.planes;
    const SurfaceView color = capture.ViewOf(Plane::kColor);
    const SurfaceView view = capture.ViewOf(Plane::kDepth);
    CapturedPlanes read = surfaces_[view].Read(
        view, {.depth = planes.depth, .stencil = planes.stencil && capture.direct});
    if (planes.color) read.color = surfaces_[color].Read(color, {.color = true}).color;
    if (planes.stencil && !capture.direct) {
      AttachSpare(BoundsOf(frame_, view), dxgi::kColorFormat, AttachedOf(view));
      read.stencil = DrawBitPlanes(*this);
    }
    return read;
  }

  const Playback& playback_;
  const Frame& frame_;
  windows::Lease<Kept> kept_;
  Gpu& gpu_;
  Surfaces surfaces_;
  // It exists while it is attached, and is read before it goes, so that no list still uses it.
  std::optional<GpuImage> spare_;
  std::optional<GpuImage> elsewhere_;
  Output output_;
  std::optional<RenderPass> render_pass_;
  Geometry geometry_;
  ShaderViews views_;
};

std::unique_ptr<Device> Open(const std::string& name) {
  const auto library = std::make_shared<const Library>(name);
  const auto shelf = std::make_shared<std::unique_ptr<Kept>>();
  DeviceInfo info;
  Features features;
  {
    const windows::Lease<Kept> kept(*shelf, *library);
    info = library->Identify(kept->gpu.device());
    info.profile = ProfileOf(kept->gpu);
    features = kept->gpu.features();
  }
  if (features.render_passes) info.driver_version += ", render passes";
  return NewReplayingDevice(info, [=](const Playback& playback) {
    RequireCallsFor(playback.frame(), features);
    return std::make_unique<D3d12Backend>(*library, *shelf, playback);
  });
}

}  // namespace
}  // namespace gnomon::d3d12

int main(int argc, char** argv) { return gnomon::DriverMain(argc, argv, gnomon::d3d12::Open); }
