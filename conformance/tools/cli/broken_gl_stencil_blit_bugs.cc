// Bugs of the stencil blit that is drawn a bit at a time, where no shader can write stencil.
#include <cstdlib>

#include "conformance/tools/cli/broken_gl_spare.h"

namespace gnomon::gl {
namespace {

// Calls `ask` with the blit's source as the framebuffer that is drawn to.
template <class Ask>
auto OfBlitSource(const Ask& ask) {
  const GLint target = Get(GL_DRAW_FRAMEBUFFER_BINDING);
  REAL(glBindFramebuffer)(GL_DRAW_FRAMEBUFFER, Get(GL_READ_FRAMEBUFFER_BINDING));
  const auto answer = ask();
  REAL(glBindFramebuffer)(GL_DRAW_FRAMEBUFFER, target);
  return answer;
}

bool BlitsStencil(const Blit& blit) { return (blit.planes & GL_STENCIL_BUFFER_BIT) != 0; }

// A blit of the stencil of a packed format also copies depth (zink f55ed175).
void StencilBringsDepth(Blit blit) {
  const auto packed_bits = [] { return DepthAndStencilAreOneImage() ? DepthBits() : 0; };
  if (BlitsStencil(blit) && packed_bits() > 0 && packed_bits() == OfBlitSource(packed_bits))
    blit.planes |= GL_DEPTH_BUFFER_BIT;
  blit.Send();
}

// Stencil is cut to the rectangle's size, counted from the origin (Mesa dbc264f5).
void OffsetCutsStencil(Blit blit) {
  blit.Send(~GL_STENCIL_BUFFER_BIT);
  WithScissor({0, 0, std::abs(blit.to_x1 - blit.to_x0), std::abs(blit.to_y1 - blit.to_y0)},
              [&] { blit.Send(GL_STENCIL_BUFFER_BIT); });
}

// Between surfaces of several samples, each gets the stencil of the first (Mesa 2665badc).
void FirstSampleIsSpread(Blit blit) {
  const auto samples = [] { return Get(GL_SAMPLES); };
  if (!BlitsStencil(blit) || samples() < 2 || OfBlitSource(samples) < 2 || !Spare::IsPossible()) {
    blit.Send();
    return;
  }
  blit.Send(~GL_STENCIL_BUFFER_BIT);
  const GLint source = Get(GL_READ_FRAMEBUFFER_BINDING);
  const Spare resolved(OfBlitSource(AttachedBounds), 0);
  resolved.Take(source);
  REAL(glBindFramebuffer)(GL_READ_FRAMEBUFFER, resolved.framebuffer());
  blit.Send(GL_STENCIL_BUFFER_BIT);
  REAL(glBindFramebuffer)(GL_READ_FRAMEBUFFER, source);
}

}  // namespace

Bugs StencilBlitBugs() {
  return {{"blit_brings_depth", OnBlits<StencilBringsDepth>()},
          {"blit_offset", OnBlits<OffsetCutsStencil>()},
          {"blit_first_sample", OnBlits<FirstSampleIsSpread>()}};
}

}  // namespace gnomon::gl
