#include "multisampling.h"

#include <GL/gl.h>

#include <stdexcept>
#include <string>
#include <utility>

#include "shadows.h"

namespace engine {

void UseSamples(int samples) {
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  for (const auto& [format, attachment] : {std::pair{GL_RGBA8, GL_COLOR_ATTACHMENT0},
                                           {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL_ATTACHMENT}}) {
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, kWidth, kHeight);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
  }
  GLint given = 0;
  glGetIntegerv(GL_SAMPLES, &given);
  if (given == samples) return;
  throw std::runtime_error("the device has no framebuffer of " + std::to_string(samples) +
                           " samples");
}

// Paints the one sample white where it is lit. A resolved pixel is then black only in shadow.
std::vector<std::uint8_t> ReadSampleMask(int sample) {
  glPushAttrib(GL_ALL_ATTRIB_BITS);
  glClear(GL_COLOR_BUFFER_BIT);
  glDisable(GL_DEPTH_TEST);
  glEnable(GL_STENCIL_TEST);
  glStencilFunc(GL_EQUAL, kLit, 0xff);
  glEnable(GL_SAMPLE_MASK);
  glSampleMaski(0, 1U << sample);
  for (const GLenum matrix : {GL_PROJECTION, GL_MODELVIEW}) {
    glMatrixMode(matrix);
    glLoadIdentity();
  }
  glRectf(-1, -1, 1, 1);
  glDisable(GL_SAMPLE_MASK);
  glPopAttrib();

  GLint framebuffer = 0;
  glGetIntegerv(GL_FRAMEBUFFER_BINDING, &framebuffer);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  glBlitFramebuffer(0, 0, kWidth, kHeight, 0, 0, kWidth, kHeight, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  std::vector<std::uint8_t> mask(std::size_t{kWidth} * kHeight);
  glReadPixels(0, 0, kWidth, kHeight, GL_RED, GL_UNSIGNED_BYTE, mask.data());
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  for (std::uint8_t& value : mask) value = value == 0 ? 0 : kLit;
  return mask;
}

}  // namespace engine
