#pragma once

#include "drivers/gl/functions.h"
#include "reference/frame/frame.h"

namespace gnomon::gl {

// The fixed-function state of a new context.
class FixedState {
 public:
  FixedState(const Functions& gl, const Target& target);

  void Apply(const State& state);

  // Clears the bound framebuffer, and leaves the state as it was.
  void Execute(const Clear& clear);

 private:
  void Toggle(GLenum feature, bool was_on, bool on) const;
  void SendRect(decltype(&glScissor) send, const Rect& rect) const;
  void ApplyFacing(const State& state);
  void ApplyDepth(const DepthState& depth) const;
  void ApplyStencil(const StencilState& stencil) const;
  void ApplyColor(const State& state);
  void SendClearDepth() const;
  void CallClear(const Clear& clear);

  const Functions& gl_;
  Target target_;
  State sent_;
  // OpenGL keeps these while culling or blending is off.
  GLenum cull_face_ = GL_BACK;
  Blend blend_function_ = Blend::kOff;
  Float4 clear_color_{};
  float clear_depth_ = 1;
  std::uint8_t clear_stencil_ = 0;
};

}  // namespace gnomon::gl
