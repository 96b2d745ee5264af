#include "drivers/d3d11/d3d11_replay.h"

#include <optional>

#include "drivers/common/bit_planes.h"
#include "drivers/d3d11/attachments.h"
#include "drivers/d3d11/fixed_state.h"
#include "drivers/d3d11/geometry.h"
#include "drivers/d3d11/programs.h"
#include "drivers/d3d11/textures.h"
#include "drivers/d3d11/timer.h"
#include "reference/base/overloaded.h"

namespace gnomon::d3d11 {
namespace {

// A device with all that lives in it, which a ResetDevice destroys.
struct Session {
  Session(const Adapter& adapter, const Frame& frame, DepthFormat format)
      : gpu(adapter.NewDevice()),
        color(gpu, frame.target.width, frame.target.height),
        depth_stencil(gpu, frame.target.width, frame.target.height, format),
        color_elsewhere(gpu, 1, 1),
        depth_stencil_elsewhere(gpu, 1, 1, format),
        fixed_state(gpu, frame.target),
        programs(gpu),
        geometry(gpu, frame),
        textures(gpu, frame) {}

  Gpu gpu;
  ColorBuffer color;
  DepthStencilBuffer depth_stencil;
  ColorBuffer color_elsewhere;
  DepthStencilBuffer depth_stencil_elsewhere;
  FixedState fixed_state;
  Programs programs;
  Geometry geometry;
  Textures textures;
};

// The state in which the covering triangle does the work of a clear. Its z is made 0 and the depth
// range a single value, so that no interpolation rounds the depth.
State StateThatClears(const Clear& clear, int covering_triangle) {
  const float depth = clear.depth.value_or(0);
  return {.depth = {.test = clear.depth.has_value(),
                    .compare = Compare::kAlways,
                    .range_min = depth,
                    .range_max = depth},
          .stencil = {.test = clear.stencil.has_value(),
                      .front = {.on_pass = StencilOp::kReplace,
                                .reference = clear.stencil.value_or(0),
                                .write_mask = clear.stencil_mask}},
          .scissor_test = clear.rect.has_value(),
          .scissor = clear.rect.value_or(Rect{}),
          .color_mask = clear.color ? ColorMask::kAll : ColorMask::kNone,
          .vertex_buffer = covering_triangle,
          .matrix = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1},
          .color = clear.color.value_or(Float4{})};
}

class D3d11Replay final : public Replay {
 public:
  D3d11Replay(const Adapter& adapter, const Frame& frame, const DeviceProfile& profile)
      : adapter_(adapter),
        format_(DepthFormatOf(frame.target, profile)),
        reads_depth_(profile.capabilities.contains(Capability::kDepthReadback)),
        playback_(frame) {
    Rebuild();
  }

  void Execute(const Command& command) override {
    playback_.Apply(command);
    std::visit(Overloaded{
                   [&](const Clear& clear) { ClearTarget(clear); },
                   [&](const SetState& set) { session_->fixed_state.Apply(set.state); },
                   [&](const Draw& draw) { Submit(draw, playback_.state()); },
                   [&](const UpdateBuffer& update) { session_->geometry.Update(update); },
                   [&](const UpdateTexture& update) { session_->textures.Update(update); },
                   [&](const BreakPass&) { DrawElsewhere(); },
                   [&](const EndFrame&) { Finish(); },
                   [&](const ResetDevice&) { Rebuild(); },
                   [](const Marker&) {},
                   [](const Capture&) {},
               },
               command);
    session_->gpu.CheckErrors();
  }

  CapturedPlanes Read(const Capture& capture) override {
    CapturedPlanes planes{.name = capture.name};
    if (capture.planes.color) planes.color = session_->color.Read();
    if (capture.planes.depth && reads_depth_) planes.depth = session_->depth_stencil.ReadDepth();
    if (capture.planes.stencil) {
      planes.stencil = capture.direct ? session_->depth_stencil.ReadStencil() : DrawBitPlanes();
    }
    session_->gpu.CheckErrors();
    return planes;
  }

  void Finish() override { session_->gpu.Finish(); }

  std::unique_ptr<TimerQuery> NewTimerQuery() override { return NewTimer(session_->gpu); }

  void Rewind() override {
    playback_ = Playback(playback_.frame());
    Restore();
  }

 private:
  void Rebuild() {
    session_.emplace(adapter_, playback_.frame(), format_);
    Restore();
  }

  void Restore() {
    ClearTarget(kInitialContents);
    ReturnToFrame();
    session_->geometry.Upload(playback_);
    session_->textures.Upload(playback_);
    session_->gpu.CheckErrors();
  }

  void ReturnToFrame() {
    session_->depth_stencil.BindWith(session_->color);
    session_->fixed_state.Apply(playback_.state());
  }

  // A SetState may name buffers and textures that do not exist, so they are bound only here.
  void Submit(const Draw& draw, const State& state) {
    session_->programs.Use(state);
    session_->textures.Use(state);
    session_->geometry.Submit(draw, state);
  }

  void Cover(const State& state) {
    session_->fixed_state.Apply(state);
    Submit({.count = 3}, state);
  }

  // The API clears only whole planes (Direct3D 11.3, section 5.2.3.1), so the rest is drawn.
  void ClearTarget(const Clear& clear) {
    const Rect all = playback_.frame().target.bounds();
    Clear drawn = clear;
    if (clear.rect.value_or(all) == all) {
      const bool masked = clear.stencil && clear.stencil_mask != 0xff;
      if (clear.color) session_->color.Clear(*clear.color);
      session_->depth_stencil.Clear(clear.depth, masked ? std::nullopt : clear.stencil);
      if (!masked) return;
      drawn = {.stencil = clear.stencil, .stencil_mask = clear.stencil_mask};
    }
    Cover(StateThatClears(drawn, session_->geometry.covering_triangle()));
    session_->fixed_state.Apply(playback_.state());
  }

  // A device ignores a binding that no draw uses. The frame's fixed state stays, so that none of it
  // is sent again.
  void DrawElsewhere() {
    session_->depth_stencil_elsewhere.BindWith(session_->color_elsewhere);
    session_->color_elsewhere.Clear({1, 0, 1, 0});
    Submit({.count = 3}, {.vertex_buffer = session_->geometry.covering_triangle()});
    ReturnToFrame();
  }

  Image<std::uint8_t> DrawBitPlanes() {
    const Target& target = playback_.frame().target;
    const ColorBuffer spare(session_->gpu, target.width, target.height);
    session_->depth_stencil.BindWith(spare);
    spare.Clear({});
    for (const State& state : BitPlaneStates(session_->geometry.covering_triangle())) Cover(state);
    ReturnToFrame();
    return StencilFromBitPlanes(spare.Read());
  }

  const Adapter& adapter_;
  DepthFormat format_;
  bool reads_depth_;
  Playback playback_;
  std::optional<Session> session_;
};

}  // namespace

std::unique_ptr<Replay> LoadFrame(const Adapter& adapter, const Frame& frame,
                                  const DeviceProfile& profile) {
  return std::make_unique<D3d11Replay>(adapter, frame, profile);
}

}  // namespace gnomon::d3d11
