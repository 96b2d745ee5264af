#include "conformance/tools/cli/broken_gl_watcher.h"

#include <array>

namespace gnomon::gl {
namespace {

Watcher& TheWatcher() {
  static Watcher sound;
  return State().memory.watcher ? *State().memory.watcher : sound;
}

void ReportDraw(const Call& draw) { TheWatcher().Draw(draw); }

void ReportRead() { TheWatcher().EndPass(); }

void ReportWrite() {
  TheWatcher().EndPass();
  TheWatcher().Overwrite();
}

// With the context's own clear values.
Wipe WipeOf(GLbitfield planes) {
  Wipe wipe{.planes = planes, .stencil = Get(GL_STENCIL_CLEAR_VALUE)};
  REAL(glGetFloatv)(GL_DEPTH_CLEAR_VALUE, &wipe.depth);
  return wipe;
}

void ReportClear(GLbitfield planes) {
  if ((planes & GL_COLOR_BUFFER_BIT) != 0) {
    REAL(glClear)(GL_COLOR_BUFFER_BIT);
    TheWatcher().AfterColorClear();
  }
  if ((planes & kBothAspects) != 0) TheWatcher().Clear(WipeOf(planes & kBothAspects));
}

void ReportFloatClear(GLenum buffer, GLint index, const GLfloat* value) {
  if (buffer == GL_DEPTH) {
    TheWatcher().Clear({GL_DEPTH_BUFFER_BIT, *value, WipeOf(0).stencil});
    return;
  }
  REAL(glClearBufferfv)(buffer, index, value);
  TheWatcher().AfterColorClear();
}

Rect ScissorBox() {
  std::array<GLint, 4> box{};
  REAL(glGetIntegerv)(GL_SCISSOR_BOX, box.data());
  return {box[0], box[1], box[2], box[3]};
}

}  // namespace

void Wipe::Send() const {
  const auto set = [](const Wipe& wipe) {
    REAL(glClearDepth)(wipe.depth);
    REAL(glClearStencil)(wipe.stencil);
  };
  const Wipe saved = WipeOf(0);
  set(*this);
  REAL(glClear)(planes);
  set(saved);
}

void Wipe::SendTo(const Rect& rect) const {
  const auto set = [](GLint depth_mask, GLint stencil_mask) {
    REAL(glDepthMask)(static_cast<GLboolean>(depth_mask));
    REAL(glStencilMaskSeparate)(GL_FRONT, stencil_mask);
  };
  const GLint depth_mask = Get(GL_DEPTH_WRITEMASK);
  const GLint stencil_mask = Get(GL_STENCIL_WRITEMASK);
  set(GL_TRUE, 0xff);
  Without(GL_SCISSOR_TEST, [&] { WithScissor(rect, [&] { Send(); }); });
  set(depth_mask, stencil_mask);
}

GLbitfield Wipe::Written() const {
  const bool of_depth = DepthBits() > 0 && Get(GL_DEPTH_WRITEMASK) != 0;
  const bool of_stencil = StencilBits() > 0 && (Get(GL_STENCIL_WRITEMASK) & 0xff) != 0;
  return planes & ((of_depth ? GL_DEPTH_BUFFER_BIT : 0) | (of_stencil ? GL_STENCIL_BUFFER_BIT : 0));
}

bool Wipe::IsWhole() const {
  if (Written() == 0) return false;
  if ((Written() & GL_STENCIL_BUFFER_BIT) != 0 && (Get(GL_STENCIL_WRITEMASK) & 0xff) != 0xff)
    return false;
  return !On(GL_SCISSOR_TEST) || Intersect(ScissorBox(), AttachedBounds()) == AttachedBounds();
}

#define AFTER(report, name)                                           \
  {#name, Hook(static_cast<decltype(&(name))>([](auto... arguments) { \
     report();                                                        \
     REAL(name)(arguments...);                                        \
   }))}

Hooks WatchingHooks() {
  Hooks hooks{{"glClear", Hook(ReportClear)},
              {"glClearBufferfv", Hook(ReportFloatClear)},
              {"glClearBufferiv", Hook([](GLenum, GLint, const GLint* stencil) {
                 TheWatcher().Clear({GL_STENCIL_BUFFER_BIT, WipeOf(0).depth, *stencil});
               })},
              {"glClearBufferfi", Hook([](GLenum, GLint, GLfloat depth, GLint stencil) {
                 TheWatcher().Clear({kBothAspects, depth, stencil});
               })},
              AFTER(ReportRead, glFinish),
              AFTER(ReportRead, glGetTexImage),
              AFTER(ReportRead, glReadPixels),
              AFTER(ReportWrite, glBlitFramebuffer),
              AFTER(ReportWrite, glCopyImageSubData),
              AFTER(ReportWrite, glInvalidateFramebuffer),
              AFTER(ReportWrite, glInvalidateSubFramebuffer),
              AFTER(ReportWrite, glTexSubImage2D),
              AFTER(ReportWrite, glTexSubImage3D)};
  hooks.merge(OnDraws<ReportDraw>());
  return hooks;
}

#undef AFTER

Rect AttachedBounds() {
  if (DrawsToWindow()) return {0, 0, State().request.window->width, State().request.window->height};
  const GLenum point = DepthBits() > 0 ? GL_DEPTH_ATTACHMENT : GL_STENCIL_ATTACHMENT;
  const GLint name = OfAttachment(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
  Rect bounds;
  if (OfAttachment(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_RENDERBUFFER) {
    REAL(glGetNamedRenderbufferParameteriv)(name, GL_RENDERBUFFER_WIDTH, &bounds.width);
    REAL(glGetNamedRenderbufferParameteriv)(name, GL_RENDERBUFFER_HEIGHT, &bounds.height);
  } else {
    const GLint level = OfAttachment(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
    REAL(glGetTextureLevelParameteriv)(name, level, GL_TEXTURE_WIDTH, &bounds.width);
    REAL(glGetTextureLevelParameteriv)(name, level, GL_TEXTURE_HEIGHT, &bounds.height);
  }
  return bounds;
}

void ForEachBlock(const Rect& bounds, const std::function<void(std::size_t, const Rect&)>& visit) {
  constexpr int kSide = 8;
  std::size_t index = 0;
  for (int y = 0; y < bounds.height; y += kSide) {
    for (int x = 0; x < bounds.width; x += kSide)
      visit(index++, Intersect({x, y, kSide, kSide}, bounds));
  }
}

void WithScissor(const Rect& rect, const Call& call) {
  const auto set = [](const Rect& box) { REAL(glScissor)(box.x, box.y, box.width, box.height); };
  const Rect saved = ScissorBox();
  const bool was_on = On(GL_SCISSOR_TEST);
  REAL(glEnable)(GL_SCISSOR_TEST);
  set(was_on ? Intersect(rect, saved) : rect);
  call();
  set(saved);
  if (!was_on) REAL(glDisable)(GL_SCISSOR_TEST);
}

FaceOps FaceOps::Of(GLenum face) {
  if (face == GL_FRONT) {
    return {Get(GL_STENCIL_FUNC), Get(GL_STENCIL_FAIL), Get(GL_STENCIL_PASS_DEPTH_FAIL),
            Get(GL_STENCIL_PASS_DEPTH_PASS)};
  }
  return {Get(GL_STENCIL_BACK_FUNC), Get(GL_STENCIL_BACK_FAIL),
          Get(GL_STENCIL_BACK_PASS_DEPTH_FAIL), Get(GL_STENCIL_BACK_PASS_DEPTH_PASS)};
}

void FaceOps::SendTo(GLenum face) const {
  const bool front = face == GL_FRONT;
  REAL(glStencilFuncSeparate)(face, compare, Get(front ? GL_STENCIL_REF : GL_STENCIL_BACK_REF),
                              Get(front ? GL_STENCIL_VALUE_MASK : GL_STENCIL_BACK_VALUE_MASK));
  REAL(glStencilOpSeparate)(face, on_stencil_fail, on_depth_fail, on_pass);
}

}  // namespace gnomon::gl
