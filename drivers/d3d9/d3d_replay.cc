#include "drivers/d3d9/d3d_replay.h"

#include <algorithm>
#include <optional>

#include "drivers/common/bit_planes.h"
#include "drivers/d3d9/fixed_state.h"
#include "drivers/d3d9/geometry.h"
#include "drivers/d3d9/surfaces.h"
#include "drivers/d3d9/texture_stages.h"
#include "drivers/d3d9/version.h"
#include "drivers/d3d9/window_device.h"
#include "reference/base/overloaded.h"

namespace gnomon::d3d9 {
namespace {

bool LosesDevice(const Frame& frame) {
  return std::ranges::any_of(frame.commands, [](const Command& command) {
    const auto* reset = std::get_if<ResetDevice>(&command);
    return reset != nullptr && reset->lost;
  });
}

// What a reset destroys, apart from buffers: surfaces, shaders and all state.
struct Session {
  Session(IDevice& device, const Adapter& adapter, const Target& target, Buffers& buffers,
          const Textures& textures)
      : surfaces(device, target),
        fixed_state(device, target),
        stages(device, textures),
        geometry(device, adapter, target, buffers) {}

  Surfaces surfaces;
  FixedState fixed_state;
  TextureStages stages;
  Geometry geometry;
};

class D3dReplay final : public Replay {
 public:
  D3dReplay(const Adapter& adapter, const Frame& frame)
      : adapter_(adapter),
        playback_(frame),
        device_(adapter, LosesDevice(frame)),
        buffers_(device_.get(), adapter, playback_),
        textures_(device_.get(), frame) {
    StartSession();
  }

  void Execute(const Command& command) override {
    playback_.Apply(command);
    std::visit(Overloaded{
                   [&](const Clear& clear) { Erase(clear); },
                   [&](const SetState& set) { session_->fixed_state.Apply(set.state); },
                   [&](const Draw& draw) { Submit(draw); },
                   [&](const UpdateBuffer& update) { buffers_.Update(update); },
                   [&](const UpdateTexture& update) { textures_.Update(update); },
                   [&](const BreakPass&) { DrawElsewhere(); },
                   [&](const EndFrame&) { Present(); },
                   [&](const ResetDevice& reset) { Reset(reset.lost); },
                   [](const Marker&) {},
                   [](const Capture&) {},
               },
               command);
  }

  CapturedPlanes Read(const Capture& capture) override {
    CapturedPlanes planes{.name = capture.name};
    if (capture.planes.color) planes.color = ReadColor();
    if (capture.planes.stencil) planes.stencil = ReadStencil();
    return planes;
  }

  void Finish() override {
    device_.LeaveScene();
    session_->surfaces.Finish();
    device_.RequireOperational();
  }

  std::unique_ptr<TimerQuery> NewTimerQuery() override { return NewTimer(device_.get()); }

  void Rewind() override {
    playback_ = Playback(playback_.frame());
    buffers_.Upload();
    textures_.Upload();
    RestoreTarget();
  }

 private:
  void StartSession() {
    session_.emplace(device_.get(), adapter_, playback_.frame().target, buffers_, textures_);
    RestoreTarget();
  }

  void RestoreTarget() {
    session_->fixed_state.Apply(playback_.state());
    session_->fixed_state.Execute(kInitialContents);
  }

  // The loss comes first, while the resources are alive, as it does to a game.
  void Reset(bool lost) {
    device_.LeaveScene();
    if (lost) device_.Lose();
    session_.reset();
    buffers_.ReleaseDefaultPool();
    device_.Reset();
    buffers_.CreateMissing();
    StartSession();
  }

  void Present() {
    device_.Present();
    Finish();
  }

  // A SetState may name buffers and textures that do not exist, so they are bound only here.
  void Submit(const Draw& draw) {
    device_.EnterScene();
    session_->stages.Use(playback_.state());
    session_->geometry.Submit(draw, playback_);
  }

  void Cover(const State& state) {
    device_.EnterScene();
    session_->fixed_state.Apply(state);
    session_->stages.Use(state);
    session_->geometry.Cover(state);
  }

  // Direct3D's clear has no stencil mask, so engines draw over the rectangle instead.
  void Erase(const Clear& clear) {
    if (!clear.stencil || clear.stencil_mask == 0xff) {
      session_->fixed_state.Execute(clear);
      return;
    }
    if (clear.rect && clear.rect->empty()) return;
    if (clear.color || clear.depth) {
      session_->fixed_state.Execute(
          {.color = clear.color, .depth = clear.depth, .rect = clear.rect});
    }
    Cover({.stencil = {.test = true,
                       .front = {.on_pass = StencilOp::kReplace,
                                 .reference = *clear.stencil,
                                 .write_mask = clear.stencil_mask}},
           .viewport = clear.rect,
           .color_mask = ColorMask::kNone});
    session_->fixed_state.Apply(playback_.state());
  }

  void Bind(Canvas canvas) {
    session_->surfaces.Bind(canvas);
    session_->fixed_state.ForgetRectangles();
    session_->fixed_state.Apply(playback_.state());
  }

  // A device ignores a binding that nothing uses.
  void DrawElsewhere() {
    Bind(Canvas::kElsewhere);
    session_->fixed_state.Execute({.color = Float4{1, 0, 1, 0}});
    Bind(Canvas::kTarget);
  }

  Image<Rgba8> ReadColor() {
    device_.LeaveScene();
    Image<Rgba8> color = session_->surfaces.ReadColor();
    device_.RequireOperational();
    return color;
  }

  Image<std::uint8_t> ReadStencil() {
    Bind(Canvas::kBitPlanes);
    session_->fixed_state.Execute({.color = Float4{}});
    for (const State& state : BitPlaneStates(0)) Cover(state);
    const Image<Rgba8> drawn = ReadColor();
    Bind(Canvas::kTarget);
    return StencilFromBitPlanes(drawn);
  }

  const Adapter& adapter_;
  Playback playback_;
  WindowDevice device_;
  Buffers buffers_;
  Textures textures_;
  std::optional<Session> session_;
};

}  // namespace

std::unique_ptr<Replay> LoadFrame(const Adapter& adapter, const Frame& frame) {
  return std::make_unique<D3dReplay>(adapter, frame);
}

}  // namespace gnomon::d3d9
