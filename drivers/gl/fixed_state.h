#pragma once

#include <cstdint>
#include <optional>

#include "drivers/gl/functions.h"
#include "reference/frame/frame.h"

namespace gnomon::gl {

// What a context is taken to hold when a frame starts.
enum class StartingState : std::uint8_t {
  kInitial,
  kUnknown,
  kLean,  // As kInitial, and the default scissor is not sent while its test is off.
};

enum class ClearCall : std::uint8_t { kClear, kClearBuffer };

// The fixed-function state of a context. It starts as State{}.
class FixedState {
 public:
  FixedState(const Functions& gl, const Rect& bounds, StartingState start);

  // Those of the framebuffer. They take effect with the next state.
  void SetBounds(const Rect& bounds) { bounds_ = bounds; }

  const State& state() const { return sent_; }
  void Apply(const State& state);

  // Clears the bound framebuffer, and leaves the state as it was.
  void Execute(const Clear& clear, ClearCall call = ClearCall::kClear);

 private:
  template <class Value>
  bool Differs(const Value& sent, const Value& wanted) const {
    return unknown_ || sent != wanted;
  }

  template <class Arguments, class Both, class Separate>
  void SendStencil(const StencilState& wanted, Arguments arguments, Both both,
                   Separate separate) const;

  void Toggle(GLenum feature, bool was_on, bool on) const;
  void SendRect(decltype(&glScissor) send, std::optional<Rect>& sent, const Rect& rect) const;
  void ApplyFacing(const State& state);
  void ApplyDepth(const DepthState& depth) const;
  void ApplyStencil(const StencilState& stencil) const;
  void ApplyColor(const State& state);
  void ApplyCoverage(const State& state) const;
  void SendClearDepth() const;
  void CallClear(const Clear& clear);
  void CallClearBuffer(const Clear& clear) const;

  const Functions& gl_;
  Rect bounds_;
  bool unknown_;  // Every call is then made.
  bool lean_;
  State sent_;
  std::optional<Rect> viewport_;  // These two count rows from the bottom.
  std::optional<Rect> scissor_;
  // OpenGL keeps these while culling or blending is off.
  GLenum cull_face_ = GL_BACK;
  Blend blend_function_ = Blend::kOff;
  Float4 clear_color_{};
  float clear_depth_ = 1;
  std::uint8_t clear_stencil_ = 0;
};

}  // namespace gnomon::gl
