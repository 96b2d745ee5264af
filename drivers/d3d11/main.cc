#include <optional>

#include "drivers/common/driver_main.h"
#include "drivers/common/replayer.h"
#include "drivers/d3d11/adapter.h"
#include "drivers/d3d11/fixed_state.h"
#include "drivers/d3d11/geometry.h"
#include "drivers/d3d11/profile.h"
#include "drivers/d3d11/programs.h"
#include "drivers/d3d11/surfaces.h"
#include "drivers/d3d11/textures.h"
#include "drivers/d3d11/timestamps.h"
#include "drivers/dxgi/transfers.h"
#include "drivers/windows/lease.h"

namespace gnomon::d3d11 {
namespace {

// What outlives a frame.
struct Kept {
  explicit Kept(const Adapter& adapter) : gpu(adapter.NewDevice()), programs(gpu) {}

  Gpu gpu;
  Programs programs;
};

class D3d11Backend final : public Backend {
 public:
  D3d11Backend(const Adapter& adapter, std::unique_ptr<Kept>& shelf, const Playback& playback)
      : playback_(playback),
        frame_(playback.frame()),
        kept_(shelf, adapter),
        gpu_(kept_->gpu),
        surfaces_(gpu_, frame_),
        fixed_state_(gpu_),
        geometry_(gpu_, frame_),
        textures_(gpu_, frame_) {
    kept_->programs.Start();
    Upload();
    Bind(Canvas::kTarget);
  }
  D3d11Backend(const D3d11Backend&) = delete;
  D3d11Backend& operator=(const D3d11Backend&) = delete;
  ~D3d11Backend() override { gpu_.Clean(); }

  void Bind(Canvas canvas) override {
    switch (canvas) {
      case Canvas::kTarget: AttachPass(); break;
      case Canvas::kBitPlanes:
        AttachSpare(frame_.target.bounds(), kColorFormat, depth_stencil_);
        break;
      case Canvas::kElsewhere: AttachElsewhere(); break;
    }
  }

  void Apply(const State& state) override { fixed_state_.Apply(state, bound_); }

  // The API clears only whole planes (Direct3D 11.3, section 5.2.3.1).
  std::optional<Clear> Erase(const Clear& clear) override {
    if (clear.rect.value_or(bound_.bounds()) != bound_.bounds()) return clear;
    std::optional<Clear> masked = MaskedPartOf(clear);
    if (clear.color) gpu_.context().ClearRenderTargetView(color_, clear.color->data());
    const UINT planes = (clear.depth ? D3D11_CLEAR_DEPTH : 0) |
                        (clear.stencil && !masked ? D3D11_CLEAR_STENCIL : 0);
    if (planes != 0) {
      gpu_.context().ClearDepthStencilView(depth_stencil_, planes, clear.depth.value_or(0),
                                           clear.stencil.value_or(0));
    }
    if (masked) masked->rect.reset();
    return masked;
  }

  void Submit(const Draw& draw) override { DrawIn(playback_.state(), draw); }

  void Cover(State state) override {
    state.vertex_buffer = geometry_.covering_triangle();
    Apply(state);
    DrawIn(state, {.count = 3});
  }

  void Update(const UpdateBuffer& update) override { geometry_.Update(update); }
  void Update(const UpdateTexture& update) override { textures_.Update(update); }

  void Upload() override {
    geometry_.Upload(playback_);
    textures_.Upload(playback_);
  }

  CapturedPlanes Read(const Planes& planes) override {
    CapturedPlanes read;
    if (planes.color) read.color = (spare_ ? *spare_ : surfaces_[{kTargetColor}]).ReadColor();
    if (planes.depth) read.depth = surfaces_[{kTargetDepthStencil}].ReadDepth();
    if (planes.stencil) read.stencil = surfaces_[{kTargetDepthStencil}].ReadStencil();
    return read;
  }

  void Begin(const BeginPass& pass) override {
    AttachPass();
    surfaces_.Load(pass);
    if (const std::optional<Clear> clear = LoadClearOf(pass)) EraseOrCover(*this, *clear);
  }

  void End(const BeginPass& pass) override {
    surfaces_.Store(pass);
    AttachPass();
  }

  void Transfer(const CopySurface& copy) override { surfaces_.Copy(copy); }
  void Transfer(const UpdateSurface& update) override { surfaces_[update.to].Update(update); }
  void Transfer(const DiscardSurface& discard) override { surfaces_.Discard(discard.view); }

  CapturedPlanes ReadSurface(const Capture& capture) override {
    const bool multisampled = SurfaceOf(frame_, capture.ViewOf(Plane::kColor).surface).samples > 1;
    CapturedPlanes read = multisampled ? ReadSample(capture) : ReadWhole(capture);
    if (spare_) {
      AttachPass();
      Apply(playback_.state());
    }
    return read;
  }

  void Finish() override { gpu_.Finish(); }

  void Present() override {
    surfaces_.Present();
    Finish();
  }

  // A clear here uses no binding, so it takes a draw. The frame's fixed state stays, so that none
  // of it is sent again.
  void Interrupt() override {
    Bind(Canvas::kElsewhere);
    Erase({.color = kColorElsewhere});
    DrawIn({.vertex_buffer = geometry_.covering_triangle()}, {.count = 3});
    Bind(Canvas::kTarget);
  }

  bool Reset(const ResetDevice& /*reset*/) override {
    kept_.KeepNothing();
    return false;
  }

  void CheckErrors() override { gpu_.CheckErrors(); }

  std::unique_ptr<TimerQuery> NewTimerQuery() override { return NewTimer(gpu_); }

 private:
  void Attach(const Target& bound, ID3D11RenderTargetView* color,
              ID3D11DepthStencilView* depth_stencil) {
    bound_ = bound;
    color_ = color;
    depth_stencil_ = depth_stencil;
    textures_.Fetch(nullptr);  // Or Direct3D might, unseen (section 17.13).
    gpu_.context().OMSetRenderTargets(color == nullptr ? 0 : 1, &color, depth_stencil);
  }

  // Every format here has depth, and stencil is never attached without it.
  void AttachPass() {
    const std::optional<Attachment>& color = playback_.pass().color;
    const std::optional<Attachment>& depth = playback_.pass().depth;
    const Planes& read_only = playback_.binding().read_only;
    Attach(playback_.bound(), color ? surfaces_[color->view].ColorView(color->view) : nullptr,
           depth ? surfaces_[depth->view].DepthStencilView(depth->view, read_only) : nullptr);
    spare_.reset();
  }

  void AttachSpare(const Rect& bounds, DXGI_FORMAT format, ID3D11DepthStencilView* depth_stencil) {
    spare_.emplace(gpu_,
                   gpu_.NewTexture(DescribeTexture(D3D11_BIND_RENDER_TARGET, bounds, format)));
    Attach({bounds.width, bounds.height}, spare_->ColorView(), depth_stencil);
  }

  void AttachElsewhere() {
    const Surface pixel{.width = 1, .height = 1, .depth_format = frame_.target.depth_format};
    if (!elsewhere_) elsewhere_.emplace(gpu_, pixel, /*fetched=*/false);
    AttachSpare(pixel.bounds(), kColorFormat, elsewhere_->DepthStencilView());
  }

  void DrawIn(const State& state, const Draw& draw) {
    kept_->programs.Use(state, frame_, bound_);
    textures_.Use(state);
    if (const std::optional<Fetch>& fetch = state.fetch) {
      textures_.Fetch(surfaces_[fetch->from].FetchView(fetch->from, fetch->plane));
    }
    geometry_.Submit(draw, state);
  }

  CapturedPlanes ReadWhole(const Capture& capture) {
    const SurfaceView color = capture.ViewOf(Plane::kColor);
    const SurfaceView view = capture.ViewOf(Plane::kDepth);
    CapturedPlanes read;
    if (capture.planes.color) read.color = surfaces_[color].ReadColor(color);
    if (capture.planes.depth) read.depth = surfaces_[view].ReadDepth(view);
    if (!capture.planes.stencil) return read;
    if (capture.direct) {
      read.stencil = surfaces_[view].ReadStencil(view);
    } else {
      AttachSpare(BoundsOf(frame_, view), kColorFormat, surfaces_[view].DepthStencilView(view));
      read.stencil = DrawBitPlanes(*this);
    }
    return read;
  }

  CapturedPlanes ReadSample(const Capture& capture) {
    return dxgi::ReadSample(frame_, capture, [&](DXGI_FORMAT format, const State& state) {
      AttachSpare(BoundsOf(frame_, capture), format, nullptr);
      Cover(state);
      return spare_->ReadColor();
    });
  }

  const Playback& playback_;
  const Frame& frame_;
  windows::Lease<Kept> kept_;
  const Gpu& gpu_;
  Surfaces surfaces_;
  std::optional<SurfaceTexture> spare_;  // It exists while it is attached.
  std::optional<SurfaceTexture> elsewhere_;
  Target bound_;
  ID3D11RenderTargetView* color_ = nullptr;
  ID3D11DepthStencilView* depth_stencil_ = nullptr;
  FixedState fixed_state_;
  Geometry geometry_;
  Textures textures_;
};

DeviceInfo Probe(const Adapter& adapter, std::unique_ptr<Kept>& shelf) {
  DeviceInfo info = adapter.Identify();
  const windows::Lease<Kept> kept(shelf, adapter);
  info.driver_version += dxgi::FeatureLevelText(kept->gpu.device().GetFeatureLevel());
  info.profile = ProfileOf(kept->gpu);
  return info;
}

std::unique_ptr<Device> Open(const std::string& name) {
  const auto adapter = std::make_shared<const Adapter>(name);
  const auto shelf = std::make_shared<std::unique_ptr<Kept>>();
  return NewReplayingDevice(Probe(*adapter, *shelf), [=](const Playback& playback) {
    RequireCallsFor(playback.frame());
    return std::make_unique<D3d11Backend>(*adapter, *shelf, playback);
  });
}

}  // namespace
}  // namespace gnomon::d3d11

int main(int argc, char** argv) { return gnomon::DriverMain(argc, argv, gnomon::d3d11::Open); }
