#include "drivers/gl/fixed_state.h"

#include <array>
#include <tuple>

#include "drivers/common/replayer.h"
#include "drivers/gl/storage.h"

namespace gnomon::gl {
namespace {

// OpenGL numbers the comparisons in the same order.
GLenum ToGl(Compare compare) { return GL_NEVER + static_cast<GLenum>(compare); }

GLenum ToGl(StencilOp op) {
  constexpr std::array<GLenum, 8> kOps{GL_KEEP, GL_ZERO,   GL_REPLACE,   GL_INCR,
                                       GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP};
  return kOps[static_cast<std::size_t>(op)];
}

std::array<GLenum, 2> FactorsOf(Blend blend) {
  if (blend == Blend::kAdd) return {GL_ONE, GL_ONE};
  if (blend == Blend::kAlpha) return {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA};
  return {GL_DST_COLOR, GL_ZERO};
}

bool IsBiased(const DepthState& depth) { return depth.bias_constant != 0 || depth.bias_slope != 0; }

// The arguments of glStencilFunc, glStencilOp and glStencilMask.
auto FuncOf(const StencilFace& face) {
  return std::tuple(ToGl(face.compare), static_cast<GLint>(face.reference), GLuint{face.read_mask});
}

auto OpOf(const StencilFace& face) {
  return std::tuple(ToGl(face.on_stencil_fail), ToGl(face.on_depth_fail), ToGl(face.on_pass));
}

auto MaskOf(const StencilFace& face) { return std::tuple(GLuint{face.write_mask}); }

}  // namespace

// In all else a new context already has the values of State{}.
FixedState::FixedState(const Functions& gl, const Rect& bounds, StartingState start)
    : gl_(gl), bounds_(bounds), unknown_(start == StartingState::kUnknown) {
  gl_.Disable(GL_DITHER);
  if (gl_.ClipControl) gl_.ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  Apply({});
  if (!std::exchange(unknown_, false)) return;
  gl_.CullFace(cull_face_);
  std::apply(gl_.ClearColor, clear_color_);
  SendClearDepth();
  gl_.ClearStencil(clear_stencil_);
}

void FixedState::Apply(const State& state) {
  ApplyFacing(state);
  ApplyDepth(state.depth);
  ApplyStencil(state.stencil);
  ApplyColor(state);
  ApplyCoverage(state);
  SendRect(gl_.Viewport, viewport_, state.viewport.value_or(bounds_));
  Toggle(GL_SCISSOR_TEST, sent_.scissor_test, state.scissor_test);
  SendRect(gl_.Scissor, scissor_, state.scissor);
  sent_ = state;
}

void FixedState::Execute(const Clear& clear, ClearCall call) {
  if (clear.native) {
    CallClear(clear);
    return;
  }
  const State saved = sent_;
  State open = saved;
  open.scissor_test = clear.rect.has_value();
  if (clear.rect) open.scissor = *clear.rect;
  if (clear.color) open.color_mask = ColorMask::kAll;
  if (clear.depth) open.depth.write = true;
  // A clear uses the front face's mask (OpenGL 4.6, section 17.4.2).
  if (clear.stencil) open.stencil.front.write_mask = clear.stencil_mask;
  Apply(open);
  if (call == ClearCall::kClearBuffer) {
    CallClearBuffer(clear);
  } else {
    CallClear(clear);
  }
  Apply(saved);
}

// OpenGL has no two-sided switch: the call without a face sets both.
template <class Arguments, class Both, class Separate>
void FixedState::SendStencil(const StencilState& wanted, Arguments arguments, Both both,
                             Separate separate) const {
  const StencilState& sent = sent_.stencil;
  const auto front = arguments(wanted.front);
  const auto back = arguments(wanted.two_sided ? wanted.back : wanted.front);
  const bool front_changes = Differs(arguments(sent.front), front);
  const bool back_changes = Differs(arguments(sent.two_sided ? sent.back : sent.front), back);
  if (!wanted.two_sided) {
    if (front_changes || back_changes) std::apply(both, front);
    return;
  }
  if (front_changes) std::apply(separate, std::tuple_cat(std::tuple(GL_FRONT), front));
  if (back_changes) std::apply(separate, std::tuple_cat(std::tuple(GL_BACK), back));
}

void FixedState::Toggle(GLenum feature, bool was_on, bool on) const {
  if (Differs(was_on, on)) (on ? gl_.Enable : gl_.Disable)(feature);
}

void FixedState::SendRect(decltype(&glScissor) send, std::optional<Rect>& sent,
                          const Rect& rect) const {
  if (Changes(sent, FromBottom(rect, bounds_.height)))
    send(sent->x, sent->y, sent->width, sent->height);
}

void FixedState::ApplyFacing(const State& state) {
  const bool culls = state.cull != CullMode::kNone;
  Toggle(GL_CULL_FACE, sent_.cull != CullMode::kNone, culls);
  const GLenum face = state.cull == CullMode::kFront ? GL_FRONT : GL_BACK;
  if (culls && Changes(cull_face_, face)) gl_.CullFace(face);
  if (Differs(sent_.front_face, state.front_face)) {
    gl_.FrontFace(state.front_face == Winding::kClockwise ? GL_CW : GL_CCW);
  }
}

void FixedState::ApplyDepth(const DepthState& depth) const {
  const DepthState& sent = sent_.depth;
  Toggle(GL_DEPTH_TEST, sent.test, depth.test);
  if (Differs(sent.compare, depth.compare)) gl_.DepthFunc(ToGl(depth.compare));
  if (Differs(sent.write, depth.write)) gl_.DepthMask(static_cast<GLboolean>(depth.write));
  if (gl_.features.depth_clamp) Toggle(GL_DEPTH_CLAMP, sent.clamp, depth.clamp);
  Toggle(GL_POLYGON_OFFSET_FILL, IsBiased(sent), IsBiased(depth));
  if (Differs(sent.bias_constant, depth.bias_constant) ||
      Differs(sent.bias_slope, depth.bias_slope)) {
    gl_.PolygonOffset(depth.bias_slope, static_cast<float>(depth.bias_constant));
  }
  if (Differs(sent.range_min, depth.range_min) || Differs(sent.range_max, depth.range_max)) {
    if (gl_.features.es) {
      gl_.DepthRangef(depth.range_min, depth.range_max);
    } else {
      gl_.DepthRange(depth.range_min, depth.range_max);
    }
  }
  // A frame that never turns the test on may still set bounds, on a device that has none.
  if (!gl_.DepthBoundsEXT) return;
  Toggle(GL_DEPTH_BOUNDS_TEST_EXT, sent.bounds_test, depth.bounds_test);
  if (Differs(sent.bounds_min, depth.bounds_min) || Differs(sent.bounds_max, depth.bounds_max)) {
    gl_.DepthBoundsEXT(depth.bounds_min, depth.bounds_max);
  }
}

void FixedState::ApplyStencil(const StencilState& stencil) const {
  Toggle(GL_STENCIL_TEST, sent_.stencil.test, stencil.test);
  SendStencil(stencil, FuncOf, gl_.StencilFunc, gl_.StencilFuncSeparate);
  SendStencil(stencil, OpOf, gl_.StencilOp, gl_.StencilOpSeparate);
  SendStencil(stencil, MaskOf, gl_.StencilMask, gl_.StencilMaskSeparate);
}

void FixedState::ApplyColor(const State& state) {
  if (Differs(sent_.color_mask, state.color_mask)) {
    const auto writes = [&](int c) { return static_cast<GLboolean>(Writes(state.color_mask, c)); };
    gl_.ColorMask(writes(0), writes(1), writes(2), writes(3));
  }
  const bool blends = state.blend != Blend::kOff;
  Toggle(GL_BLEND, sent_.blend != Blend::kOff, blends);
  if (blends && Changes(blend_function_, state.blend)) {
    std::apply(gl_.BlendFunc, FactorsOf(state.blend));
  }
}

void FixedState::ApplyCoverage(const State& state) const {
  if (!gl_.features.multisample) return;
  Toggle(GL_SAMPLE_ALPHA_TO_COVERAGE, sent_.alpha_to_coverage, state.alpha_to_coverage);
  Toggle(GL_SAMPLE_MASK, sent_.sample_mask != 0xff, state.sample_mask != 0xff);
  if (Differs(sent_.sample_mask, state.sample_mask)) gl_.SampleMaski(0, state.sample_mask);
}

void FixedState::SendClearDepth() const {
  if (gl_.features.es) {
    gl_.ClearDepthf(clear_depth_);
  } else {
    gl_.ClearDepth(clear_depth_);
  }
}

void FixedState::CallClear(const Clear& clear) {
  GLbitfield planes = 0;
  if (clear.color) {
    planes |= GL_COLOR_BUFFER_BIT;
    if (Changes(clear_color_, *clear.color)) std::apply(gl_.ClearColor, clear_color_);
  }
  if (clear.depth) {
    planes |= GL_DEPTH_BUFFER_BIT;
    if (Changes(clear_depth_, *clear.depth)) SendClearDepth();
  }
  if (clear.stencil) {
    planes |= GL_STENCIL_BUFFER_BIT;
    if (Changes(clear_stencil_, *clear.stencil)) gl_.ClearStencil(clear_stencil_);
  }
  gl_.Clear(planes);
}

void FixedState::CallClearBuffer(const Clear& clear) const {
  const GLint stencil = clear.stencil.value_or(0);
  if (clear.color) gl_.ClearBufferfv(GL_COLOR, 0, clear.color->data());
  if (clear.depth && clear.stencil) {
    gl_.ClearBufferfi(GL_DEPTH_STENCIL, 0, *clear.depth, stencil);
  } else if (clear.depth) {
    gl_.ClearBufferfv(GL_DEPTH, 0, &*clear.depth);
  } else if (clear.stencil) {
    gl_.ClearBufferiv(GL_STENCIL, 0, &stencil);
  }
}

}  // namespace gnomon::gl
