#include "drivers/gl/gl_backend.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "drivers/gl/fixed_state.h"
#include "drivers/gl/geometry.h"
#include "drivers/gl/readback.h"
#include "drivers/gl/sample_reader.h"
#include "drivers/gl/surfaces.h"
#include "drivers/gl/textures.h"

namespace gnomon::gl {
namespace {

constexpr GLenum kGpuDisjoint = 0x8fbb;  // Of EXT_disjoint_timer_query. Reading clears it.

class ElapsedTime final : public TimerQuery {
 public:
  explicit ElapsedTime(const Functions& gl) : gl_(gl) { gl_.GenQueries(1, &query_); }
  ElapsedTime(const ElapsedTime&) = delete;
  ElapsedTime& operator=(const ElapsedTime&) = delete;
  ~ElapsedTime() override { gl_.DeleteQueries(1, &query_); }

  void Start() override {
    WasDisjoint();
    gl_.BeginQuery(GL_TIME_ELAPSED, query_);
  }

  std::optional<double> StopSeconds() override {
    gl_.EndQuery(GL_TIME_ELAPSED);
    GLuint64 nanoseconds = 0;
    gl_.GetQueryObjectui64v(query_, GL_QUERY_RESULT, &nanoseconds);
    if (WasDisjoint()) return std::nullopt;
    return static_cast<double>(nanoseconds) * 1e-9;
  }

 private:
  bool WasDisjoint() { return gl_.features.es && IntegerOf(gl_, kGpuDisjoint) != 0; }

  const Functions& gl_;
  GLuint query_ = 0;
};

ContextRequest RequestOf(const Frame& frame, const DeviceProfile& profile) {
  ContextRequest request{.core = frame.paths.contains(Capability::kCoreProfile)};
  if (!frame.target.window) return request;
  const DepthFormat format = DepthFormatOf(frame.target, profile);
  if (IsFloat(format)) throw Unsupported("OpenGL has no window with float depth");
  request.window = {frame.target.width, frame.target.height, format};
  return request;
}

// A wrong initial value shows only in a new context. Frames about OpenGL's own rules and depth
// bounds get one, and rest on its initial values, as does what follows a reset. Any other frame
// starts by sending every value, so that it does not matter whether its context was kept.
StartingState StartOf(const Frame& frame, bool after_reset) {
  const auto tests_bounds = [](const Command& command) {
    const auto* set = std::get_if<SetState>(&command);
    return set != nullptr && set->state.depth.bounds_test;
  };
  return after_reset || frame.api || std::ranges::any_of(frame.commands, tests_bounds)
             ? StartingState::kInitial
             : StartingState::kUnknown;
}

// All draws of a frame are in one version of GLSL, so that their positions are invariant.
bool NeedsGlsl3(const Frame& frame) {
  using enum Capability;
  const std::set<Capability> needs = RequiredCapabilities(frame);
  return std::ranges::any_of(std::array{kFetchDepth, kFetchStencil, kDepthOutput, kStencilOutput,
                                        kMultiview, kCoreProfile},
                             [&](Capability each) { return needs.contains(each); });
}

bool BreaksPass(const Frame& frame) {
  return std::ranges::any_of(frame.commands, [](const Command& command) {
    return std::holds_alternative<BreakPass>(command);
  });
}

template <class Test>
Planes PlanesWhere(const BeginPass& pass, const Test& test) {
  Planes planes;
  for (const Plane plane : ValuesOf<Plane>()) planes[plane] = pass[plane] && test(*pass[plane]);
  return planes;
}

// A frame's objects in a context.
class GlBackend final : public Backend {
 public:
  GlBackend(std::shared_ptr<SessionKeeper> keeper, DeviceProfile profile, const Playback& playback,
            StartingState start)
      : playback_(playback),
        frame_(playback.frame()),
        profile_(std::move(profile)),
        session_(std::move(keeper), RequestOf(frame_, profile_)),
        elsewhere_(start == StartingState::kLean && !BreaksPass(frame_) ? nullptr
                                                                        : &NewElsewhere()),
        fixed_state_(gl_, frame_.target.bounds(), start) {
    target_.Bind();
    Upload();
  }

  void Bind(Canvas canvas) override {
    bound_ = &FramebufferOf(canvas);
    bound_->Bind();
  }

  void Apply(const State& state) override { fixed_state_.Apply(state); }

  std::optional<Clear> Erase(const Clear& clear) override {
    fixed_state_.Execute(clear);
    return std::nullopt;
  }

  void Submit(const Draw& draw) override {
    const State& state = playback_.state();
    Storage* source = state.fetch ? &surfaces_[state.fetch->from.surface] : nullptr;
    if (state.fetch) OrderAfterWrites(state);
    DrawIn(state, draw, source, glsl3_);
  }

  void Cover(State state) override { CoverIn(state, nullptr, glsl3_); }

  void Update(const UpdateBuffer& update) override { geometry_.Update(update); }
  void Update(const UpdateTexture& update) override { textures_.Update(update); }

  void Upload() override {
    geometry_.Upload(playback_);
    textures_.Upload(playback_);
  }

  CapturedPlanes Read(const Planes& planes) override {
    CapturedPlanes read;
    ReadPlanes(objects_, *bound_, planes, Readback::kUsual, read);
    return read;
  }

  void Begin(const BeginPass& pass) override {
    DrawTo(surfaces_.FramebufferOf(pass));
    bound_->Invalidate(
        PlanesWhere(pass, [](const Attachment& each) { return each.load == LoadOp::kDiscard; }),
        pass.area);
    if (const std::optional<Clear> clear = LoadClearOf(pass)) {
      fixed_state_.Execute(*clear, gl_.ClearBufferfi ? ClearCall::kClearBuffer : ClearCall::kClear);
    }
  }

  void End(const BeginPass& pass) override {
    if (PlanesWhere(pass, [](const Attachment& each) { return each.resolve.has_value(); }) !=
        Planes{}) {
      Unscissored([&] { surfaces_.Resolve(pass); });
    }
    bound_->Invalidate(
        PlanesWhere(pass, [](const Attachment& each) { return each.store == StoreOp::kDiscard; }),
        pass.area);
    DrawTo(target_);
  }

  void Transfer(const CopySurface& copy) override {
    if (copy.call == CopyCall::kCopy) {
      surfaces_.CopyImage(copy);
    } else {
      Unscissored([&] { surfaces_.Blit(copy); });
    }
  }

  void Transfer(const UpdateSurface& update) override {
    surfaces_[update.to.surface].Upload(update.to, update.rect(), update.texels);
  }

  void Transfer(const DiscardSurface& discard) override {
    surfaces_.Discard(discard);
    bound_->Bind();
  }

  CapturedPlanes ReadSurface(const Capture& capture) override {
    CapturedPlanes read;
    if (IsMultisampled(frame_, capture)) {
      for (const Plane plane : ValuesOf<Plane>()) {
        if (capture.planes.Has(plane)) sample_reader_.Read(capture, plane, read);
      }
    } else {
      const Framebuffer& from = capture.from ? surfaces_.FramebufferOf(*capture.from) : target_;
      Planes direct = capture.planes;
      direct.stencil &= capture.direct || capture.way != Readback::kUsual;
      ReadPlanes(objects_, from, direct, capture.way, read);
      if (capture.planes.stencil && !direct.stencil) read.stencil = BitPlanesOf(from);
    }
    DrawTo(target_);
    Apply(playback_.state());
    return read;
  }

  void Finish() override { gl_.Finish(); }

  void Present() override {
    if (frame_.target.window) session_->context->Swap();
    Finish();
  }

  bool Reset(const ResetDevice& /*reset*/) override {
    session_.keeper().NoteReset();
    return false;
  }

  void CheckErrors() override { gl::CheckErrors(gl_); }

  std::unique_ptr<TimerQuery> NewTimerQuery() override {
    return gl_.features.timer_suffix ? std::make_unique<ElapsedTime>(gl_) : nullptr;
  }

 private:
  const Framebuffer& NewElsewhere() {
    Attachments attachments;
    for (const Surface& surface :
         {Surface{1, 1, SurfaceKind::kColor},
          Surface{1, 1, SurfaceKind::kDepthStencil, DepthFormatOf(frame_.target, profile_)}}) {
      attachments.Add({&surfaces_.Scratch(surface, StorageKind::kRenderbuffer)});
    }
    return surfaces_.FramebufferOf(attachments);
  }

  const Framebuffer& FramebufferOf(Canvas canvas) {
    if (canvas == Canvas::kTarget) return target_;
    return canvas == Canvas::kElsewhere ? *elsewhere_ : WithSpareColor(target_.attachments());
  }

  const Framebuffer& WithSpareColor(Attachments attachments) {
    const Rect bounds = attachments.bounds();
    return surfaces_.FramebufferOf(attachments.Add({&surfaces_.Scratch(
        {bounds.width, bounds.height, SurfaceKind::kColor}, StorageKind::kRenderbuffer)}));
  }

  Image<std::uint8_t> BitPlanesOf(const Framebuffer& framebuffer) {
    if (framebuffer.name() != 0) {
      DrawTo(WithSpareColor(framebuffer.attachments()));
      return DrawBitPlanes(*this);
    }
    // A window takes no other colour buffer, so its colour is put aside meanwhile.
    if (!gl_.features.blit) throw Unsupported("the context cannot read the stencil of a window");
    const Framebuffer& aside = surfaces_.FramebufferOf(Attachments().Add(
        {&surfaces_.Scratch(SurfaceOf(frame_, kTargetColor), StorageKind::kRenderbuffer)}));
    const auto copy = [&](const Framebuffer& from, const Framebuffer& to) {
      const Rect all = from.bounds();
      Unscissored([&] {
        to.BlitFrom(from, {.planes = {.color = true}, .from_rect = all, .to_rect = all});
      });
    };
    copy(framebuffer, aside);
    Image<std::uint8_t> stencil = DrawBitPlanes(*this);
    copy(aside, framebuffer);
    return stencil;
  }

  void DrawTo(const Framebuffer& framebuffer) {
    bound_ = &framebuffer;
    bound_->Bind();
    fixed_state_.SetBounds(framebuffer.bounds());
  }

  // Of all the state, a blit obeys only the scissor (OpenGL 4.6, section 18.3.1). The rest stays as
  // it is, so that a device that obeys more is found out.
  template <class Blits>
  void Unscissored(const Blits& blits) {
    const State saved = fixed_state_.state();
    State open = saved;
    open.scissor_test = false;
    Apply(open);
    blits();
    bound_->Bind();
    Apply(saved);
  }

  // A draw may fetch from a level that is attached if a barrier follows the earlier writes, and if
  // it writes none of those texels itself (OpenGL 4.6, section 9.3.1). One holds both planes.
  void OrderAfterWrites(const State& state) const {
    const SurfaceView& from = state.fetch->from;
    bool attached = false;
    for (const Plane plane : {Plane::kDepth, Plane::kStencil}) {
      const std::optional<Attachment>& each = playback_.pass()[plane];
      if (!each || each->view.surface != from.surface || each->view.level != from.level) continue;
      attached = true;
      const bool writes = plane == Plane::kDepth ? state.depth.test && state.depth.write
                                                 : WritesStencil(state.stencil);
      if (writes && each->view.Overlaps(from)) {
        throw Unsupported("OpenGL cannot fetch one plane of a surface while it writes the other");
      }
    }
    if (!attached) return;
    if (!gl_.TextureBarrier) throw Unsupported("the context cannot fetch from an attached level");
    gl_.TextureBarrier();
  }

  void CoverIn(State state, Storage* source, bool glsl3) {
    state.vertex_buffer = geometry_.CoveringTriangle();
    Apply(state);
    DrawIn(state, {.count = 3}, source, glsl3);
  }

  void DrawIn(const State& state, const Draw& draw, Storage* source, bool glsl3) {
    session_->programs.Use(state, {bound_, source, glsl3});
    textures_.Use(state);
    if (source != nullptr) source->SelectFor(*state.fetch);
    geometry_.Submit(draw, state);
  }

  const Playback& playback_;
  const Frame& frame_;
  DeviceProfile profile_;
  SessionLease session_;
  const Functions& gl_ = session_->gl;
  bool glsl3_ = gl_.features.glsl3 && NeedsGlsl3(frame_);
  Objects objects_{gl_};
  Surfaces surfaces_{objects_, frame_, profile_};
  const Framebuffer* elsewhere_;
  const Framebuffer& target_ = surfaces_.FramebufferOf(TargetPass(frame_.target));
  const Framebuffer* bound_ = &target_;
  FixedState fixed_state_;
  Geometry geometry_{objects_, frame_};
  Textures textures_{objects_, frame_};
  SampleReader sample_reader_{
      objects_, surfaces_, [this](const Framebuffer& words, Storage& source, const Fetch& fetch) {
        DrawTo(words);
        CoverIn({.fetch = fetch}, &source, /*glsl3=*/true);
      }};
};

}  // namespace

std::unique_ptr<Backend> NewGlBackend(std::shared_ptr<SessionKeeper> keeper,
                                      const DeviceProfile& profile, const Playback& playback,
                                      bool lean) {
  const bool after_reset = keeper->TakeReset();
  const StartingState start = lean ? StartingState::kLean : StartOf(playback.frame(), after_reset);
  if (start != StartingState::kUnknown) keeper->Close();
  return std::make_unique<GlBackend>(std::move(keeper), profile, playback, start);
}

}  // namespace gnomon::gl
