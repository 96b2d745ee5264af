// Bugs of the default framebuffer, whose rows a driver stores in the other order.
#include <array>

#include "conformance/tools/cli/broken_gl_hooks.h"

namespace gnomon::gl {
namespace {

GLint WindowHeight() { return State().request.window->height; }

bool ReadsFromWindow() { return Get(GL_READ_FRAMEBUFFER_BINDING) == 0; }

// The path that clears stencil without depth does not turn the scissor over.
void StencilClearIsUpsideDown(GLbitfield planes) {
  if (!DrawsToWindow() || (planes & ~GL_COLOR_BUFFER_BIT) != GL_STENCIL_BUFFER_BIT) {
    REAL(glClear)(planes);
    return;
  }
  REAL(glClear)(planes & GL_COLOR_BUFFER_BIT);
  std::array<GLint, 4> box{};
  REAL(glGetIntegerv)(GL_SCISSOR_BOX, box.data());
  const auto [x, y, width, height] = box;
  REAL(glScissor)(x, WindowHeight() - y - height, width, height);
  REAL(glClear)(GL_STENCIL_BUFFER_BIT);
  REAL(glScissor)(x, y, width, height);
}

// Turning the image over exchanges the faces. The write masks are left out of the exchange.
void WriteMasksChangeFaces(const Call& draw) {
  const auto exchange = [] {
    if (!DrawsToWindow()) return;
    const GLint front = Get(GL_STENCIL_WRITEMASK);
    REAL(glStencilMaskSeparate)(GL_FRONT, Get(GL_STENCIL_BACK_WRITEMASK));
    REAL(glStencilMaskSeparate)(GL_BACK, front);
  };
  exchange();
  draw();
  exchange();
}

// The rows of depth and stencil are reversed, but their rectangle is not moved.
void BlitReadsTheOppositeRows(Blit blit) {
  if (!ReadsFromWindow()) {
    blit.Send();
    return;
  }
  blit.Send(GL_COLOR_BUFFER_BIT);
  const GLint shift = WindowHeight() - blit.from_y0 - blit.from_y1;
  blit.from_y0 += shift;
  blit.from_y1 += shift;
  blit.Send(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

// The shader that packs stencil into a buffer does not reverse the rows.
void BufferGetsStencilUpsideDown(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format,
                                 GLenum type, void* pixels) {
  const bool strikes =
      ReadsFromWindow() && format == GL_STENCIL_INDEX && Get(GL_PIXEL_PACK_BUFFER_BINDING) != 0;
  REAL(glPixelStorei)(GL_PACK_INVERT_MESA, strikes ? GL_TRUE : GL_FALSE);
  REAL(glReadPixels)(x, y, width, height, format, type, pixels);
}

}  // namespace

Bugs WindowBugs() {
  return {{"window_clear", {{"glClear", Hook(StencilClearIsUpsideDown)}}},
          {"window_masks", OnDraws<WriteMasksChangeFaces>()},
          {"window_blit", OnBlits<BlitReadsTheOppositeRows>()},
          {"window_buffer", {{"glReadPixels", Hook(BufferGetsStencilUpsideDown)}}}};
}

}  // namespace gnomon::gl
