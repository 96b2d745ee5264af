// For tests: the OSMesa driver with one bug between it and OpenGL, chosen by --device. The bugs
// share no code with conformance/cases/faults, so they test the cases and the diagnosis from
// outside.
#include <array>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include "drivers/common/driver_main.h"
#include "drivers/gl/functions.h"
#include "drivers/gl/gl_device.h"
#include "drivers/gl/osmesa_context.h"

namespace gnomon::gl {
namespace {

// What a function pointer cannot capture.
struct Shared {
  const Context* context = nullptr;
  bool depth_was_cleared = false;
};

Shared& State() {
  static Shared shared;
  return shared;
}

#define REAL(name) reinterpret_cast<decltype(&(name))>(State().context->GetProcAddress(#name))

bool On(GLenum feature) { return REAL(glIsEnabled)(feature) != GL_FALSE; }

GLint Get(GLenum name) {
  std::array<GLint, 4> values{};
  REAL(glGetIntegerv)(name, values.data());
  return values[0];
}

bool WritesNoColor() {
  std::array<GLint, 4> mask{};
  REAL(glGetIntegerv)(GL_COLOR_WRITEMASK, mask.data());
  return mask == std::array<GLint, 4>{};
}

using Call = std::function<void()>;
using Hooks = std::map<std::string, Context::Address>;

template <class Function>
Context::Address Hook(Function function) {
  return reinterpret_cast<Context::Address>(+function);
}

template <void (*kAround)(const Call&)>
Hooks OnDraws() {
  return {{"glDrawArrays", Hook([](GLenum mode, GLint first, GLsizei count) {
             kAround([&] { REAL(glDrawArrays)(mode, first, count); });
           })},
          {"glDrawElements", Hook([](GLenum mode, GLsizei count, GLenum type, const void* indices) {
             kAround([&] { REAL(glDrawElements)(mode, count, type, indices); });
           })}};
}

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
      std::exchange(State().depth_was_cleared, false) && Get(GL_FRONT_FACE) == GL_CW;
  if (strikes) REAL(glFrontFace)(GL_CCW);
  draw();
  if (strikes) REAL(glFrontFace)(GL_CW);
}

Hooks HooksOf(const std::string& bug) {
  std::map<std::string, Hooks> bugs{
      {"wrap", WrapSaturates()},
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
    State().depth_was_cleared = planes == GL_DEPTH_BUFFER_BIT;
    REAL(glClear)(planes);
  });
  return bugs.at(bug);
}

class BrokenContext final : public Context {
 public:
  BrokenContext(const std::string& bug, const ContextRequest& request) : real_(NewOsMesaContext(request)), hooks_(HooksOf(bug)) { State() = {real_.get()}; }

  Address GetProcAddress(const char* name) const override {
    return hooks_.contains(name) ? hooks_.at(name) : real_->GetProcAddress(name);
  }
  std::string Library() const override { return real_->Library(); }

 private:
  std::unique_ptr<Context> real_;
  Hooks hooks_;
};

}  // namespace
}  // namespace gnomon::gl

int main(int argc, char** argv) {
  return gnomon::DriverMain(argc, argv, [](const std::string& bug) {
    return gnomon::gl::OpenGlDevice(
        [bug](const gnomon::gl::ContextRequest& request) { return std::make_unique<gnomon::gl::BrokenContext>(bug, request); });
  });
}
