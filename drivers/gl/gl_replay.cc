#include "drivers/gl/gl_replay.h"

#include <optional>
#include <utility>

#include "drivers/common/bit_planes.h"
#include "drivers/gl/errors.h"
#include "drivers/gl/fixed_state.h"
#include "drivers/gl/framebuffer.h"
#include "drivers/gl/geometry.h"
#include "drivers/gl/programs.h"
#include "drivers/gl/textures.h"
#include "drivers/gl/timer.h"
#include "reference/base/overloaded.h"

namespace gnomon::gl {
namespace {

Functions WithDebugOutput(const Context& context) {
  const Functions gl(context);
  StartDebugOutput(gl);
  return gl;
}

// A context with all that lives in it, which a ResetDevice destroys.
struct Session {
  Session(const ContextFactory& new_context, const Frame& frame, DepthFormat format)
      : context(new_context()),
        gl(WithDebugOutput(*context)),
        elsewhere(gl, 1, 1, format),
        target(gl, frame.target.width, frame.target.height, format),
        fixed_state(gl, frame.target),
        programs(gl),
        geometry(gl, frame),
        textures(gl, frame) {}

  std::unique_ptr<Context> context;
  Functions gl;
  Framebuffer elsewhere;
  Framebuffer target;
  std::optional<Framebuffer> bit_planes;
  FixedState fixed_state;
  Programs programs;
  Geometry geometry;
  Textures textures;
};

class GlReplay final : public Replay {
 public:
  GlReplay(ContextFactory new_context, const Frame& frame, const DeviceProfile& profile)
      : new_context_(std::move(new_context)),
        format_(DepthFormatOf(frame.target, profile)),
        reads_depth_(profile.capabilities.contains(Capability::kDepthReadback)),
        playback_(frame) {
    Rebuild();
  }

  void Execute(const Command& command) override {
    playback_.Apply(command);
    std::visit(Overloaded{
                   [&](const Clear& clear) { session_->fixed_state.Execute(clear); },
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
    CheckErrors(session_->gl);
  }

  CapturedPlanes Read(const Capture& capture) override {
    const Framebuffer& target = session_->target;
    CapturedPlanes planes{.name = capture.name};
    if (capture.planes.color) planes.color = target.ReadColor();
    if (capture.planes.depth && reads_depth_) planes.depth = target.ReadDepth();
    if (capture.planes.stencil) {
      planes.stencil = capture.direct ? target.ReadStencil() : ReadBitPlanes();
    }
    CheckErrors(session_->gl);
    return planes;
  }

  void Finish() override {
    session_->gl.Finish();
    CheckErrors(session_->gl);
  }

  std::unique_ptr<TimerQuery> NewTimerQuery() override { return NewTimer(session_->gl); }

  void Rewind() override {
    playback_ = Playback(playback_.frame());
    Restore();
  }

 private:
  void Rebuild() {
    session_.emplace(new_context_, playback_.frame(), format_);
    Restore();
  }

  void Restore() {
    session_->fixed_state.Execute(kInitialContents);
    session_->fixed_state.Apply(playback_.state());
    session_->geometry.Upload(playback_);
    session_->textures.Upload(playback_);
    CheckErrors(session_->gl);
  }

  // A SetState may name buffers and textures that do not exist, so they are bound only here.
  void Submit(const Draw& draw, const State& state) {
    session_->programs.Use(state);
    session_->textures.Use(state);
    session_->geometry.Submit(draw, state);
  }

  Image<std::uint8_t> ReadBitPlanes() {
    std::optional<Framebuffer>& spare = session_->bit_planes;
    if (!spare) spare.emplace(session_->target.WithSpareColor());
    spare->Bind();
    session_->fixed_state.Execute(Clear{.color = Float4{}});
    for (const State& state : BitPlaneStates(session_->geometry.CoveringTriangle())) {
      session_->fixed_state.Apply(state);
      Submit(Draw{.count = 3}, state);
    }
    const Image<Rgba8> drawn = spare->ReadColor();
    session_->target.Bind();
    session_->fixed_state.Apply(playback_.state());
    return StencilFromBitPlanes(drawn);
  }

  // A device ignores a binding that nothing uses. Only colour is cleared, so that no depth or
  // stencil state is sent again.
  void DrawElsewhere() {
    session_->elsewhere.Bind();
    session_->fixed_state.Execute(Clear{.color = Float4{1, 0, 1, 0}});
    session_->target.Bind();
  }

  ContextFactory new_context_;
  DepthFormat format_;
  bool reads_depth_;
  Playback playback_;
  std::optional<Session> session_;
};

}  // namespace

std::unique_ptr<Replay> LoadFrame(const ContextFactory& new_context, const Frame& frame,
                                  const DeviceProfile& profile) {
  return std::make_unique<GlReplay>(new_context, frame, profile);
}

}  // namespace gnomon::gl
