#include <algorithm>
#include <cassert>
#include <optional>

#include "drivers/common/driver_main.h"
#include "drivers/common/replayer.h"
#include "drivers/d3d9/display_lock.h"
#include "drivers/d3d9/fixed_state.h"
#include "drivers/d3d9/geometry.h"
#include "drivers/d3d9/subpixel_bits.h"
#include "drivers/d3d9/surfaces.h"
#include "drivers/d3d9/textures.h"
#include "drivers/d3d9/version.h"
#include "drivers/d3d9/window_device.h"
#include "drivers/windows/lease.h"

namespace gnomon::d3d9 {
namespace {

bool LosesDevice(const Frame& frame) {
  return std::ranges::any_of(frame.commands, [](const Command& command) {
    const auto* reset = std::get_if<ResetDevice>(&command);
    return reset != nullptr && reset->lost;
  });
}

// What a reset destroys, apart from buffers and shaders: surfaces and all state.
struct Session {
  Session(const WindowDevice& device, const Caps& caps, const Frame& frame, Buffers& buffers,
          const Textures& textures)
      : surfaces(device.get(), frame),
        fixed_state(device.get(), bound),
        stages(device.get(), textures),
        geometry(device, caps, bound, buffers) {}

  Surfaces surfaces;
  Target bound;
  ISurface* color = nullptr;
  ISurface* depth = nullptr;
  FixedState fixed_state;
  TextureStages stages;
  Geometry geometry;
};

class D3dBackend final : public Backend {
 public:
  D3dBackend(const Adapter& adapter, std::unique_ptr<WindowDevice>& shelf, const Playback& playback)
      : adapter_(adapter),
        playback_(playback),
        frame_(playback.frame()),
        lock_(LosesDevice(frame_)),
        device_(ShelfForFrame(shelf), adapter, frame_.target, LosesDevice(frame_)),
        buffers_(device_->get(), adapter, playback),
        textures_(device_->get(), playback) {
    device_->StartFrame();
    StartSession();
  }

  void Bind(Canvas canvas) override {
    switch (canvas) {
      case Canvas::kTarget: AttachPass(); break;
      case Canvas::kBitPlanes: AttachSpare(frame_.target, session_->depth); break;
      case Canvas::kElsewhere: AttachSpare(frame_.target, nullptr); break;
    }
  }

  // No page says what the test of an absent plane does, so a program must turn it off.
  void Apply(const State& state) override {
    State sent = state;
    sent.depth.test &= playback_.binding().planes.depth;
    sent.stencil.test &= playback_.binding().planes.stencil;
    session_->fixed_state.Apply(sent);
  }

  std::optional<Clear> Erase(const Clear& clear) override {
    if (clear.rect && clear.rect->empty()) return std::nullopt;
    const std::optional<Clear> masked = MaskedPartOf(clear);
    if (!masked) {
      session_->fixed_state.Execute(clear);
    } else if (clear.color || clear.depth) {
      session_->fixed_state.Execute(
          {.color = clear.color, .depth = clear.depth, .rect = clear.rect});
    }
    return masked;
  }

  void Submit(const Draw& draw) override {
    device_->EnterScene();
    session_->stages.Use(playback_.state());
    session_->geometry.Submit(draw, playback_);
  }

  void Cover(State state) override {
    // Direct3D 8 has no scissor, and the triangle covers any viewport.
    if (std::exchange(state.scissor_test, false)) state.viewport = state.scissor;
    device_->EnterScene();
    session_->fixed_state.Apply(state);
    session_->stages.Use(state);
    session_->geometry.Cover(state);
  }

  void Update(const UpdateBuffer& update) override { buffers_.Update(update); }
  void Update(const UpdateTexture& update) override { textures_.Update(update); }

  void Upload() override {
    buffers_.Upload();
    textures_.Upload(playback_);
  }

  CapturedPlanes Read(const Planes& planes) override {
    assert(!planes.depth && !planes.stencil);
    if (!planes.color) return {};
    return {.color = ReadColor(*session_->color, session_->bound.bounds())};
  }

  void Begin(const BeginPass& pass) override {
    AttachPass();
    if (const std::optional<Clear> clear = LoadClearOf(pass)) EraseOrCover(*this, *clear);
  }

  void End(const BeginPass& /*pass*/) override { AttachPass(); }

  using Backend::Transfer;
  void Transfer(const CopySurface& blit) override {
    device_->LeaveScene();
    Blit(device_->get(), session_->surfaces[blit.from], session_->surfaces[blit.to], blit);
  }

  CapturedPlanes ReadSurface(const Capture& capture) override {
    const Surfaces& surfaces = session_->surfaces;
    const Rect bounds = BoundsOf(frame_, capture);
    CapturedPlanes read;
    if (capture.planes.color)
      read.color = ReadColor(surfaces[capture.ViewOf(Plane::kColor)], bounds);
    if (capture.planes.stencil) {
      AttachSpare({bounds.width, bounds.height}, &surfaces[capture.ViewOf(Plane::kStencil)]);
      read.stencil = DrawBitPlanes(*this);
      AttachPass();
    }
    return read;
  }

  void Finish() override {
    device_->LeaveScene();
    WaitUntilIdle(device_->get(), *session_->color);
    device_->RequireOperational();
  }

  void Present() override {
    device_->Present();
    Finish();
  }

  // The loss comes first, while the resources are alive, as it does to a game.
  bool Reset(const ResetDevice& reset) override {
    device_.KeepNothing();
    device_->LeaveScene();
    if (reset.lost) device_->Lose();
    session_.reset();
    buffers_.ReleaseDefaultPool();
    device_->Reset();
    buffers_.CreateMissing();
    StartSession();
    return true;
  }

  std::unique_ptr<TimerQuery> NewTimerQuery() override { return NewTimer(device_->get()); }

 private:
  // A swap chain is made with its device, so a frame that needs its own gets a device of its own.
  // And while a device is on the shelf, another process may take the display from it.
  std::unique_ptr<WindowDevice>& ShelfForFrame(std::unique_ptr<WindowDevice>& shelf) {
    if (LosesDevice(frame_) || (shelf && !shelf->IsOperational())) shelf.reset();
    return LosesDevice(frame_) || frame_.target.window ? own_device_ : shelf;
  }

  void StartSession() {
    session_.emplace(*device_, adapter_.caps(), frame_, buffers_, textures_);
    AttachPass();
  }

  void Attach(const Target& bound, ISurface& color, ISurface* depth) {
    if (session_->color == &color && session_->depth == depth) return;
    session_->bound = bound;
    session_->color = &color;
    session_->depth = depth;
    SetSurfaces(device_->get(), color, depth);
    session_->fixed_state.ForgetRectangles();
    Apply(playback_.state());
  }

  void AttachSpare(const Target& bound, ISurface* depth) {
    Attach(bound, session_->surfaces.Spare(bound.bounds()), depth);
  }

  // There must always be a render target, so a pass without colour draws to a spare one. Every
  // format here has depth, and stencil is never attached without it.
  void AttachPass() {
    const BeginPass& pass = playback_.pass();
    ISurface* depth = pass.depth ? &session_->surfaces[pass.depth->view] : nullptr;
    if (pass.color) {
      Attach(playback_.bound(), session_->surfaces[pass.color->view], depth);
    } else {
      AttachSpare(playback_.bound(), depth);
    }
  }

  Image<Rgba8> ReadColor(ISurface& color, const Rect& bounds) {
    device_->LeaveScene();
    Image<Rgba8> image = session_->surfaces.Read(color, bounds);
    device_->RequireOperational();
    return image;
  }

  const Adapter& adapter_;
  const Playback& playback_;
  const Frame& frame_;
  DisplayLock lock_;
  std::unique_ptr<WindowDevice> own_device_;
  windows::Lease<WindowDevice> device_;
  Buffers buffers_;
  Textures textures_;
  std::optional<Session> session_;
};

std::unique_ptr<Device> Open(const std::string& name) {
  const auto adapter = std::make_shared<const Adapter>(name);
  const auto shelf = std::make_shared<std::unique_ptr<WindowDevice>>();
  const BackendFactory new_backend = [=](const Playback& playback) {
    RequireCallsFor(playback.frame());
    return std::make_unique<D3dBackend>(*adapter, *shelf, playback);
  };
  DeviceInfo info = adapter->Describe();
  // A measurement would take a shifted viewport for a coarse grid, and so excuse it.
  const std::optional<int> stated = adapter->StatedSubpixelBits();
  info.profile.subpixel_bits = stated ? std::min(*stated, kMostSubpixelBits)
                                      : MeasureSubpixelBits(*NewReplayingDevice(info, new_backend));
  return NewReplayingDevice(info, new_backend);
}

}  // namespace
}  // namespace gnomon::d3d9

int main(int argc, char** argv) { return gnomon::DriverMain(argc, argv, gnomon::d3d9::Open); }
