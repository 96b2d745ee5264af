#include "drivers/gl/fixed_state.h"

#include <array>
#include <tuple>

#include "drivers/common/replayer.h"
#include "reference/frame/api_rules.h"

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

// OpenGL has no two-sided switch: the call without a face sets both.
template <class Arguments, class Both, class Separate>
void SendStencil(const StencilState& sent, const StencilState& wanted, Arguments arguments,
                 Both both, Separate separate) {
  const auto front = arguments(wanted.front);
  const auto back = arguments(wanted.two_sided ? wanted.back : wanted.front);
  const bool front_changes = front != arguments(sent.front);
  const bool back_changes = back != arguments(sent.two_sided ? sent.back : sent.front);
  if (!wanted.two_sided) {
    if (front_changes || back_changes) std::apply(both, front);
    return;
  }
  if (front_changes) std::apply(separate, std::tuple_cat(std::tuple(GL_FRONT), front));
  if (back_changes) std::apply(separate, std::tuple_cat(std::tuple(GL_BACK), back));
}

}  // namespace

// In all else a new context already has the values of State{}.
FixedState::FixedState(const Functions& gl, const Target& target) : gl_(gl), target_(target) {
  gl_.Disable(GL_DITHER);
  if (gl_.ClipControl) gl_.ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  SendRect(gl_.Viewport, target.bounds());
  SendRect(gl_.Scissor, sent_.scissor);
}

void FixedState::Apply(const State& state) {
  ApplyFacing(state);
  ApplyDepth(state.depth);
  ApplyStencil(state.stencil);
  ApplyColor(state);
  const Rect viewport = ViewportOf(state, target_);
  if (viewport != ViewportOf(sent_, target_)) SendRect(gl_.Viewport, viewport);
  Toggle(GL_SCISSOR_TEST, sent_.scissor_test, state.scissor_test);
  if (state.scissor != sent_.scissor) SendRect(gl_.Scissor, state.scissor);
  sent_ = state;
}

void FixedState::Execute(const Clear& clear) {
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
  CallClear(clear);
  Apply(saved);
}

void FixedState::Toggle(GLenum feature, bool was_on, bool on) const {
  if (on != was_on) (on ? gl_.Enable : gl_.Disable)(feature);
}

// OpenGL counts rows from the bottom.
void FixedState::SendRect(decltype(&glScissor) send, const Rect& rect) const {
  send(rect.x, target_.height - rect.bottom(), rect.width, rect.height);
}

void FixedState::ApplyFacing(const State& state) {
  const bool culls = state.cull != CullMode::kNone;
  Toggle(GL_CULL_FACE, sent_.cull != CullMode::kNone, culls);
  const GLenum face = state.cull == CullMode::kFront ? GL_FRONT : GL_BACK;
  if (culls && Changes(cull_face_, face)) gl_.CullFace(face);
  if (state.front_face != sent_.front_face) {
    gl_.FrontFace(state.front_face == Winding::kClockwise ? GL_CW : GL_CCW);
  }
}

void FixedState::ApplyDepth(const DepthState& depth) const {
  const DepthState& sent = sent_.depth;
  Toggle(GL_DEPTH_TEST, sent.test, depth.test);
  if (depth.compare != sent.compare) gl_.DepthFunc(ToGl(depth.compare));
  if (depth.write != sent.write) gl_.DepthMask(static_cast<GLboolean>(depth.write));
  Toggle(GL_DEPTH_CLAMP, sent.clamp, depth.clamp);
  Toggle(GL_POLYGON_OFFSET_FILL, IsBiased(sent), IsBiased(depth));
  if (depth.bias_constant != sent.bias_constant || depth.bias_slope != sent.bias_slope) {
    gl_.PolygonOffset(depth.bias_slope, static_cast<float>(depth.bias_constant));
  }
  if (depth.range_min != sent.range_min || depth.range_max != sent.range_max) {
    if (gl_.features.es) {
      gl_.DepthRangef(depth.range_min, depth.range_max);
    } else {
      gl_.DepthRange(depth.range_min, depth.range_max);
    }
  }
  Toggle(GL_DEPTH_BOUNDS_TEST_EXT, sent.bounds_test, depth.bounds_test);
  // A frame that never turns the test on may still set bounds, on a device that has none.
  if (gl_.DepthBoundsEXT &&
      (depth.bounds_min != sent.bounds_min || depth.bounds_max != sent.bounds_max)) {
    gl_.DepthBoundsEXT(depth.bounds_min, depth.bounds_max);
  }
}

void FixedState::ApplyStencil(const StencilState& stencil) const {
  Toggle(GL_STENCIL_TEST, sent_.stencil.test, stencil.test);
  SendStencil(sent_.stencil, stencil, FuncOf, gl_.StencilFunc, gl_.StencilFuncSeparate);
  SendStencil(sent_.stencil, stencil, OpOf, gl_.StencilOp, gl_.StencilOpSeparate);
  SendStencil(sent_.stencil, stencil, MaskOf, gl_.StencilMask, gl_.StencilMaskSeparate);
}

void FixedState::ApplyColor(const State& state) {
  if (state.color_mask != sent_.color_mask) {
    const auto writes = [&](int c) { return static_cast<GLboolean>(Writes(state.color_mask, c)); };
    gl_.ColorMask(writes(0), writes(1), writes(2), writes(3));
  }
  const bool blends = state.blend != Blend::kOff;
  Toggle(GL_BLEND, sent_.blend != Blend::kOff, blends);
  if (blends && Changes(blend_function_, state.blend)) {
    std::apply(gl_.BlendFunc, FactorsOf(state.blend));
  }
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

}  // namespace gnomon::gl
