#include "drivers/gl/gl_device.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>
#include <utility>

#include "drivers/common/device_names.h"
#include "drivers/common/replayer.h"
#include "drivers/gl/fixed_state.h"
#include "drivers/gl/framebuffer.h"
#include "drivers/gl/functions.h"
#include "drivers/gl/geometry.h"
#include "drivers/gl/programs.h"
#include "drivers/gl/textures.h"

namespace gnomon::gl {
namespace {

Functions WithDebugOutput(const Context& context) {
  const Functions gl(context);
  StartDebugOutput(gl);
  return gl;
}

// A format gets "at least the internal component sizes" (OpenGL ES 3.0, section 4.4.2.2). A deeper
// buffer is no fault, but it parts depths that D24S8 makes equal, so it cannot be judged as one.
bool HasD24S8(const Functions& gl) {
  const Framebuffer trial(gl, 1, 1, DepthFormat::kD24S8);  // Throws without a stencil buffer.
  const GLint bits = IntegerOf(gl, GL_DEPTH_BITS);
  if (bits != 24 && !gl.features.float_depth) {
    throw std::runtime_error(fmt::format(
        "the framebuffer has {} depth bits, not 24, and there is no float depth", bits));
  }
  return bits == 24;
}

bool ReadsDepth(const Functions& gl) {
  if (!gl.features.reads_depth || !gl.features.may_refuse_float_depth)
    return gl.features.reads_depth;
  try {
    Framebuffer(gl, 1, 1, DepthFormat::kD32FS8).ReadDepth();
    CheckErrors(gl);
    return true;
  } catch (const std::runtime_error& error) {
    fmt::print(stderr, "depth cannot be read from d32fs8: {}\n", error.what());
    return false;
  }
}

DeviceProfile ProfileOf(const Functions& gl) {
  const bool d24s8 = HasD24S8(gl);
  std::array<GLint, 2> viewport{};
  gl.GetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport.data());
  DeviceProfile profile{
      .api = Api::kOpenGl,
      .subpixel_bits = IntegerOf(gl, GL_SUBPIXEL_BITS),
      .depth_format = d24s8 ? DepthFormat::kD24S8 : DepthFormat::kD32FS8,
      .max_image_size = std::min({IntegerOf(gl, GL_MAX_RENDERBUFFER_SIZE),
                                  IntegerOf(gl, GL_MAX_TEXTURE_SIZE), viewport[0], viewport[1]}),
      .capabilities = {Capability::kTwoSidedStencil, Capability::kPerFaceStencilValues,
                       Capability::kScissor, Capability::kDepthBias}};
  for (const auto& [present, capability] : {
           std::pair{gl.features.depth_clamp, Capability::kDepthClamp},
           std::pair{gl.features.depth_bounds, Capability::kDepthBounds},
           std::pair{gl.features.index32, Capability::kIndex32},
           std::pair{d24s8, Capability::kD24S8},
           std::pair{gl.features.float_depth, Capability::kD32FS8},
           std::pair{ReadsDepth(gl), Capability::kDepthReadback},
           std::pair{gl.features.reads_stencil, Capability::kStencilReadback},
       }) {
    if (present) profile.capabilities.insert(capability);
  }
  return profile;
}

DeviceInfo Probe(const Context& context) {
  const Functions gl = WithDebugOutput(context);
  const std::string_view renderer = StringOf(gl, GL_RENDERER);
  DeviceInfo info{.renderer = std::string(renderer),
                  .driver_version = std::string(StringOf(gl, GL_VERSION)),
                  .library = context.Library(),
                  .software = IsSoftwareRenderer(renderer),
                  .wine = context.WineVersion(),
                  .profile = ProfileOf(gl)};
  CheckErrors(gl);
  return info;
}

constexpr GLenum kGpuDisjoint = 0x8fbb;  // Of EXT_disjoint_timer_query. Reading clears it.

class ElapsedTime final : public TimerQuery {
 public:
  explicit ElapsedTime(const Functions& gl) : gl_(gl) { gl_.GenQueries(1, &query_); }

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

// A context with all that lives in it.
class GlBackend final : public Backend {
 public:
  GlBackend(std::unique_ptr<Context> context, const Playback& playback, DepthFormat format)
      : playback_(playback),
        context_(std::move(context)),
        gl_(WithDebugOutput(*context_)),
        elsewhere_(gl_, 1, 1, format),
        target_(gl_, playback.frame().target.width, playback.frame().target.height, format),
        fixed_state_(gl_, playback.frame().target),
        programs_(gl_),
        geometry_(gl_, playback.frame()),
        textures_(gl_, playback.frame()) {
    Upload();
  }

  void Bind(Canvas canvas) override {
    if (Changes(bound_, &FramebufferOf(canvas))) bound_->Bind();
  }

  void Apply(const State& state) override { fixed_state_.Apply(state); }

  std::optional<Clear> Erase(const Clear& clear) override {
    fixed_state_.Execute(clear);
    return std::nullopt;
  }

  void Submit(const Draw& draw) override { DrawIn(playback_.state(), draw); }

  void Cover(State state) override {
    state.vertex_buffer = geometry_.CoveringTriangle();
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
    if (planes.color) read.color = bound_->ReadColor();
    if (planes.depth) read.depth = bound_->ReadDepth();
    if (planes.stencil) read.stencil = bound_->ReadStencil();
    return read;
  }

  void Finish() override { gl_.Finish(); }
  void CheckErrors() override { gl::CheckErrors(gl_); }

  std::unique_ptr<TimerQuery> NewTimerQuery() override {
    return gl_.features.timer_suffix ? std::make_unique<ElapsedTime>(gl_) : nullptr;
  }

 private:
  const Framebuffer& FramebufferOf(Canvas canvas) {
    switch (canvas) {
      case Canvas::kTarget: break;
      case Canvas::kElsewhere: return elsewhere_;
      case Canvas::kBitPlanes: return spare_ ? *spare_ : spare_.emplace(target_.WithSpareColor());
    }
    return target_;
  }

  void DrawIn(const State& state, const Draw& draw) {
    programs_.Use(state);
    textures_.Use(state);
    geometry_.Submit(draw, state);
  }

  const Playback& playback_;
  std::unique_ptr<Context> context_;
  Functions gl_;
  Framebuffer elsewhere_;
  Framebuffer target_;
  std::optional<Framebuffer> spare_;
  const Framebuffer* bound_ = &target_;
  FixedState fixed_state_;
  Programs programs_;
  Geometry geometry_;
  Textures textures_;
};

}  // namespace

std::unique_ptr<Device> OpenGlDevice(ContextFactory new_context) {
  const DeviceInfo info = Probe(*new_context());
  return NewReplayingDevice(
      info, [info, new_context = std::move(new_context)](const Playback& playback) {
        return std::make_unique<GlBackend>(new_context(), playback,
                                           DepthFormatOf(playback.frame().target, info.profile));
      });
}

}  // namespace gnomon::gl
