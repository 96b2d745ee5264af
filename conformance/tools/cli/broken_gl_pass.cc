#include "conformance/tools/cli/broken_gl_pass.h"

namespace gnomon::gl {

GLbitfield TestedAspects() {
  return AttachedAspects() & ((On(GL_DEPTH_TEST) ? GL_DEPTH_BUFFER_BIT : 0) |
                              (On(GL_STENCIL_TEST) ? GL_STENCIL_BUFFER_BIT : 0));
}

bool HasBothInOneImage() {
  return AttachedAspects() == kBothAspects && DepthAndStencilAreOneImage();
}

bool IsD24S8() { return DepthBits() == 24 && HasBothInOneImage(); }

bool HasColor() {
  return DrawsToWindow() ||
         OfAttachment(GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE;
}

void FillColor(const std::array<GLfloat, 4>& color) {
  std::array<GLboolean, 4> mask{};
  REAL(glGetBooleanv)(GL_COLOR_WRITEMASK, mask.data());
  REAL(glColorMask)(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  Without(GL_SCISSOR_TEST, [&] { REAL(glClearBufferfv)(GL_COLOR, 0, color.data()); });
  REAL(glColorMask)(mask[0], mask[1], mask[2], mask[3]);
}

}  // namespace gnomon::gl
