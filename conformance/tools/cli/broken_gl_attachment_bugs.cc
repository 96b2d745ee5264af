// Bugs of formats, levels and layers, and of clearing and invalidating attachments.
#include "conformance/tools/cli/broken_gl_hooks.h"

namespace gnomon::gl {
namespace {

void OverwriteStencil(GLint value) {
  const GLint mask = Get(GL_STENCIL_WRITEMASK);
  REAL(glStencilMaskSeparate)(GL_FRONT, 0xff);
  Without(GL_SCISSOR_TEST, [&] { REAL(glClearBufferiv)(GL_STENCIL, 0, &value); });
  REAL(glStencilMaskSeparate)(GL_FRONT, mask);
}

// The stencil of float depth is a plane of its own, whose clear is given no rectangle.
void JointClearFillsFloatStencil(GLenum buffer, GLint index, GLfloat depth, GLint stencil) {
  REAL(glClearBufferfi)(buffer, index, depth, stencil);
  if (OfAttachment(GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE) == 32) {
    OverwriteStencil(stencil);
  }
}

// Depth and stencil in one word share one flag that says whether to keep them.
void InvalidDepthTakesStencil(GLenum target, GLsizei count, const GLenum* points) {
  REAL(glInvalidateFramebuffer)(target, count, points);
  if (points[count - 1] == GL_DEPTH_ATTACHMENT && DepthAndStencilAreOneImage() &&
      OfAttachment(GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE) == 24) {
    OverwriteStencil(0);
  }
}

// The offset of a layer of depth or stencil is known only for the first level.
void SmallerLevelsHaveOneLayer(GLenum target, GLenum point, GLuint texture, GLint level,
                               GLint layer) {
  const bool strikes = level > 0 && point != GL_COLOR_ATTACHMENT0;
  REAL(glFramebufferTextureLayer)(target, point, texture, level, strikes ? 0 : layer);
}

// With no stencil attached, a whole clear of depth fills whole words of a packed renderbuffer.
void FastClearTakesUnattachedStencil() {
  const auto type = [](GLenum point) {
    return OfAttachment(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
  };
  if (type(GL_DEPTH_ATTACHMENT) != GL_RENDERBUFFER || type(GL_STENCIL_ATTACHMENT) != GL_NONE ||
      On(GL_SCISSOR_TEST) || Get(GL_DEPTH_WRITEMASK) == 0) {
    return;
  }
  const GLint buffer = OfAttachment(GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
  GLint format = 0;
  REAL(glGetNamedRenderbufferParameteriv)(buffer, GL_RENDERBUFFER_INTERNAL_FORMAT, &format);
  if (format != GL_DEPTH24_STENCIL8) return;
  const auto attach = [](GLuint name) {
    REAL(glFramebufferRenderbuffer)(GL_DRAW_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                                    name);
  };
  attach(buffer);
  OverwriteStencil(0);
  attach(0);
}

template <void (*kAfter)()>
Hooks AfterDepthClears() {
  return {{"glClear", Hook([](GLbitfield planes) {
             REAL(glClear)(planes);
             if ((planes & GL_DEPTH_BUFFER_BIT) != 0) kAfter();
           })},
          {"glClearBufferfv", Hook([](GLenum buffer, GLint index, const GLfloat* value) {
             REAL(glClearBufferfv)(buffer, index, value);
             if (buffer == GL_DEPTH) kAfter();
           })}};
}

}  // namespace

Bugs AttachmentBugs() {
  return {{"float_clear", {{"glClearBufferfi", Hook(JointClearFillsFloatStencil)}}},
          {"invalid_depth", {{"glInvalidateFramebuffer", Hook(InvalidDepthTakesStencil)}}},
          {"layer_of_level", {{"glFramebufferTextureLayer", Hook(SmallerLevelsHaveOneLayer)}}},
          {"unattached_stencil", AfterDepthClears<FastClearTakesUnattachedStencil>()}};
}

}  // namespace gnomon::gl
