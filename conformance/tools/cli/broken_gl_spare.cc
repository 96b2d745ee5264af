#include "conformance/tools/cli/broken_gl_spare.h"

namespace gnomon::gl {
namespace {

GLenum AttachedFormat() {
  const bool has_stencil = StencilBits() > 0;
  switch (DepthBits()) {
    case 0: return GL_STENCIL_INDEX8;
    case 16: return GL_DEPTH_COMPONENT16;
    case 24: return has_stencil ? GL_DEPTH24_STENCIL8 : GL_DEPTH_COMPONENT24;
    default: return has_stencil ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F;
  }
}

}  // namespace

GLbitfield AttachedAspects() {
  return (DepthBits() > 0 ? GL_DEPTH_BUFFER_BIT : 0) |
         (StencilBits() > 0 ? GL_STENCIL_BUFFER_BIT : 0);
}

void CopyInPlace(GLuint from, GLuint to, const Rect& rect, GLbitfield planes) {
  Without(GL_SCISSOR_TEST, [&] {
    REAL(glBlitNamedFramebuffer)(from, to, rect.x, rect.y, rect.right(), rect.bottom(), rect.x,
                                 rect.y, rect.right(), rect.bottom(), planes, GL_NEAREST);
  });
}

Spare::Spare(const Rect& bounds, GLint samples) : bounds_(bounds) {
  REAL(glCreateFramebuffers)(1, &framebuffer_);
  REAL(glCreateRenderbuffers)(1, &buffer_);
  REAL(glNamedRenderbufferStorageMultisample)(buffer_, samples, AttachedFormat(), bounds.width,
                                              bounds.height);
  const auto attach = [&](GLenum point) {
    REAL(glNamedFramebufferRenderbuffer)(framebuffer_, point, GL_RENDERBUFFER, buffer_);
  };
  if (DepthBits() > 0) attach(GL_DEPTH_ATTACHMENT);
  if (StencilBits() > 0) attach(GL_STENCIL_ATTACHMENT);
}

Spare::~Spare() {
  REAL(glDeleteFramebuffers)(1, &framebuffer_);
  REAL(glDeleteRenderbuffers)(1, &buffer_);
}

bool Spare::IsPossible() {
  if (AttachedAspects() != kBothAspects) return AttachedAspects() != 0;
  return DepthBits() > 16 && DepthAndStencilAreOneImage();
}

}  // namespace gnomon::gl
