#include "conformance/tools/cli/broken_gl_hooks.h"

#include <array>

namespace gnomon::gl {
namespace {

GLint BitsOf(GLenum point, GLenum size, GLenum of_window) {
  if (!DrawsToWindow()) return OfAttachment(point, size);
  GLint bits = 0;
  REAL(glGetFramebufferAttachmentParameteriv)(GL_DRAW_FRAMEBUFFER, of_window,
                                              GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &bits);
  if (bits != GL_NONE)
    REAL(glGetFramebufferAttachmentParameteriv)(GL_DRAW_FRAMEBUFFER, of_window, size, &bits);
  return bits;
}

}  // namespace

Shared& State() {
  static Shared shared;
  return shared;
}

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

bool DrawsToWindow() { return Get(GL_DRAW_FRAMEBUFFER_BINDING) == 0; }

GLint OfAttachment(GLenum point, GLenum name) {
  const auto query = [&](GLenum each) {
    GLint value = 0;
    REAL(glGetFramebufferAttachmentParameteriv)(GL_DRAW_FRAMEBUFFER, point, each, &value);
    return value;
  };
  if (DrawsToWindow() || query(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_NONE) return 0;
  return query(name);
}

GLint DepthBits() {
  return BitsOf(GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE, GL_DEPTH);
}

GLint StencilBits() {
  return BitsOf(GL_STENCIL_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE, GL_STENCIL);
}

bool DepthAndStencilAreOneImage() {
  const auto same = [](GLenum name) {
    return OfAttachment(GL_DEPTH_ATTACHMENT, name) == OfAttachment(GL_STENCIL_ATTACHMENT, name);
  };
  return same(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) && same(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
}

GLint LocationOf(const char* uniform) {
  return REAL(glGetUniformLocation)(Get(GL_CURRENT_PROGRAM), uniform);
}

void Without(GLenum feature, const Call& call) {
  const bool was_on = On(feature);
  if (was_on) REAL(glDisable)(feature);
  call();
  if (was_on) REAL(glEnable)(feature);
}

void Internally(const Call& call) {
  const GLint program = Get(GL_CURRENT_PROGRAM);
  REAL(glPushAttrib)(GL_ENABLE_BIT | GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT | GL_VIEWPORT_BIT);
  REAL(glUseProgram)(0);
  call();
  REAL(glUseProgram)(program);
  REAL(glPopAttrib)();
}

void WithFetchedTexture(const Call& call) {
  const GLint program = Get(GL_CURRENT_PROGRAM);
  const char* name = "source";
  GLuint index = GL_INVALID_INDEX;
  REAL(glGetUniformIndices)(program, 1, &name, &index);
  if (index == GL_INVALID_INDEX) return;
  GLint type = 0;
  REAL(glGetActiveUniformsiv)(program, 1, &index, GL_UNIFORM_TYPE, &type);
  if (type != GL_SAMPLER_2D && type != GL_UNSIGNED_INT_SAMPLER_2D) return;
  GLint unit = 0;
  REAL(glGetUniformiv)(program, LocationOf(name), &unit);
  const GLint active = Get(GL_ACTIVE_TEXTURE);
  REAL(glActiveTexture)(GL_TEXTURE0 + unit);
  call();
  REAL(glActiveTexture)(active);
}

GLint OfTexture(GLenum name) {
  GLint value = 0;
  REAL(glGetTexParameteriv)(GL_TEXTURE_2D, name, &value);
  return value;
}

void Blit::Send(GLbitfield only) const {
  if ((planes & only) == 0) return;
  REAL(glBlitFramebuffer)(from_x0, from_y0, from_x1, from_y1, to_x0, to_y0, to_x1, to_y1,
                          planes & only, filter);
}

}  // namespace gnomon::gl
