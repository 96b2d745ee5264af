// Bugs of the fixed state, which one plain target shows.
#include <utility>

#include "conformance/tools/cli/broken_gl_hooks.h"

namespace gnomon::gl {
namespace {

// Five bugs that the list of faults has.

GLenum Saturating(GLenum op) {
  if (op == GL_INCR_WRAP) return GL_INCR;
  return op == GL_DECR_WRAP ? GL_DECR : op;
}

Hooks WrapSaturates() {
  return {
      {"glStencilOp", Hook([](GLenum fail, GLenum depth_fail, GLenum pass) {
         REAL(glStencilOp)(Saturating(fail), Saturating(depth_fail), Saturating(pass));
       })},
      {"glStencilOpSeparate", Hook([](GLenum face, GLenum fail, GLenum depth_fail, GLenum pass) {
         REAL(glStencilOpSeparate)(face, Saturating(fail), Saturating(depth_fail),
                                   Saturating(pass));
       })}};
}

void OneWriteMask(const Call& draw) {
  const GLint back = Get(GL_STENCIL_BACK_WRITEMASK);
  REAL(glStencilMaskSeparate)(GL_BACK, Get(GL_STENCIL_WRITEMASK));
  draw();
  REAL(glStencilMaskSeparate)(GL_BACK, back);
}

void UnscissoredStencilClear(GLbitfield planes) {
  REAL(glClear)(planes);
  if ((planes & GL_STENCIL_BUFFER_BIT) == 0 || !On(GL_SCISSOR_TEST)) return;
  REAL(glDisable)(GL_SCISSOR_TEST);
  REAL(glClear)(GL_STENCIL_BUFFER_BIT);
  REAL(glEnable)(GL_SCISSOR_TEST);
}

void SkipsUselessDraws(const Call& draw) {
  if (!WritesNoColor() || (On(GL_DEPTH_TEST) && Get(GL_DEPTH_WRITEMASK) != 0)) draw();
}

// Five that no list has, each waiting for a second condition.

void BlendingTurnsInvertIntoZero(const Call& draw) {
  const bool strikes = On(GL_BLEND) && Get(GL_STENCIL_PASS_DEPTH_FAIL) == GL_INVERT;
  const auto set = [](GLenum op) {
    REAL(glStencilOpSeparate)(GL_FRONT, Get(GL_STENCIL_FAIL), op, Get(GL_STENCIL_PASS_DEPTH_PASS));
  };
  if (strikes) set(GL_ZERO);
  draw();
  if (strikes) set(GL_INVERT);
}

void CullingLosesGreaterEqual(const Call& draw) {
  const bool strikes = On(GL_CULL_FACE) && Get(GL_DEPTH_FUNC) == GL_GEQUAL;
  if (strikes) REAL(glDepthFunc)(GL_GREATER);
  draw();
  if (strikes) REAL(glDepthFunc)(GL_GEQUAL);
}

void ScissorDropsTheReferencesTopBit(const Call& draw) {
  const GLint reference = Get(GL_STENCIL_BACK_REF);
  const auto set = [](GLint value) {
    REAL(glStencilFuncSeparate)(GL_BACK, Get(GL_STENCIL_BACK_FUNC), value,
                                Get(GL_STENCIL_BACK_VALUE_MASK));
  };
  if (On(GL_SCISSOR_TEST)) set(reference & 0x7f);
  draw();
  if (On(GL_SCISSOR_TEST)) set(reference);
}

void ClampLosesTheLastTriangle(GLenum mode, GLsizei count, GLenum type, const void* indices) {
  REAL(glDrawElements)(mode, On(GL_DEPTH_CLAMP) && count > 0 ? count - 3 : count, type, indices);
}

void FirstClockwiseDrawAfterADepthClearTurnsOver(const Call& draw) {
  const bool strikes =
      std::exchange(State().memory.depth_was_cleared, false) && Get(GL_FRONT_FACE) == GL_CW;
  if (strikes) REAL(glFrontFace)(GL_CCW);
  draw();
  if (strikes) REAL(glFrontFace)(GL_CW);
}

}  // namespace

Bugs StateBugs() {
  Bugs bugs{{"wrap", WrapSaturates()},
            {"write_mask", OnDraws<OneWriteMask>()},
            {"clear", {{"glClear", Hook(UnscissoredStencilClear)}}},
            {"skip", OnDraws<SkipsUselessDraws>()},
            {"slope", {{"glPolygonOffset", Hook([](GLfloat, GLfloat units) {
                          REAL(glPolygonOffset)(0, units);
                        })}}},
            {"invert", OnDraws<BlendingTurnsInvertIntoZero>()},
            {"equal", OnDraws<CullingLosesGreaterEqual>()},
            {"top_bit", OnDraws<ScissorDropsTheReferencesTopBit>()},
            {"last_triangle", {{"glDrawElements", Hook(ClampLosesTheLastTriangle)}}},
            {"turn", OnDraws<FirstClockwiseDrawAfterADepthClearTurnsOver>()}};
  bugs["turn"]["glClear"] = Hook([](GLbitfield planes) {
    State().memory.depth_was_cleared = planes == GL_DEPTH_BUFFER_BIT;
    REAL(glClear)(planes);
  });
  return bugs;
}

}  // namespace gnomon::gl
