// Bugs that need several samples.
#include "conformance/tools/cli/broken_gl_hooks.h"

namespace gnomon::gl {
namespace {

// The fragment shader is skipped when it has no colour to write, and its alpha with it.
void CoverageNeedsColor(const Call& draw) {
  if (WritesNoColor() || Get(GL_DRAW_BUFFER) == GL_NONE) {
    Without(GL_SAMPLE_ALPHA_TO_COVERAGE, draw);
  } else {
    draw();
  }
}

// Alpha to coverage is done in the shader, and overwrites the mask instead of narrowing it.
void CoverageReplacesTheMask(const Call& draw) {
  if (On(GL_SAMPLE_ALPHA_TO_COVERAGE)) {
    Without(GL_SAMPLE_MASK, draw);
  } else {
    draw();
  }
}

// The shader that resolves stencil reads at its own pixel.
void StencilResolvesInPlace(Blit blit) {
  GLint samples = 0;
  REAL(glGetFramebufferParameteriv)(GL_READ_FRAMEBUFFER, GL_SAMPLES, &samples);
  if (samples <= 1 || Get(GL_SAMPLES) > 1) {
    blit.Send();
    return;
  }
  blit.Send(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  blit.from_x0 = blit.to_x0;
  blit.from_y0 = blit.to_y0;
  blit.from_x1 = blit.to_x1;
  blit.from_y1 = blit.to_y1;
  blit.Send(GL_STENCIL_BUFFER_BIT);
}

// A clear under a write mask is drawn as a rectangle, with the sample mask left on.
void MaskedClearObeysTheSampleMask(GLbitfield planes) {
  const GLint mask = Get(GL_STENCIL_WRITEMASK) & 0xff;
  if ((planes & GL_STENCIL_BUFFER_BIT) == 0 || mask == 0xff || !On(GL_SAMPLE_MASK) ||
      Get(GL_SAMPLES) <= 1 || State().request.core) {
    REAL(glClear)(planes);
    return;
  }
  REAL(glClear)(planes & ~GL_STENCIL_BUFFER_BIT);
  Internally([&] {
    for (const GLenum each : {GL_DEPTH_TEST, GL_CULL_FACE, GL_SAMPLE_ALPHA_TO_COVERAGE}) {
      REAL(glDisable)(each);
    }
    REAL(glEnable)(GL_STENCIL_TEST);
    REAL(glColorMask)(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    REAL(glStencilFunc)(GL_ALWAYS, Get(GL_STENCIL_CLEAR_VALUE), 0xff);
    REAL(glStencilOp)(GL_REPLACE, GL_REPLACE, GL_REPLACE);
    REAL(glStencilMask)(mask);
    REAL(glViewport)(0, 0, 4096, 4096);
    REAL(glRecti)(-1, -1, 1, 1);
  });
}

}  // namespace

Bugs SampleBugs() {
  return {{"coverage_needs_color", OnDraws<CoverageNeedsColor>()},
          {"coverage_replaces_mask", OnDraws<CoverageReplacesTheMask>()},
          {"resolve_in_place", OnBlits<StencilResolvesInPlace>()},
          {"clear_obeys_sample_mask", {{"glClear", Hook(MaskedClearObeysTheSampleMask)}}}};
}

}  // namespace gnomon::gl
