// A place where a bug puts depth and stencil aside.
#pragma once

#include "conformance/tools/cli/broken_gl_watcher.h"

namespace gnomon::gl {

// Those of the framebuffer that is drawn to.
GLbitfield AttachedAspects();

// Between framebuffers, under no scissor.
void CopyInPlace(GLuint from, GLuint to, const Rect& rect, GLbitfield planes);

// Has the format of the framebuffer that is drawn to, whose aspects must be in one image.
class Spare {
 public:
  Spare(const Rect& bounds, GLint samples);
  Spare(const Spare&) = delete;
  Spare& operator=(const Spare&) = delete;
  ~Spare();

  static bool IsPossible();

  void Take(GLint from) const { CopyInPlace(from, framebuffer_, bounds_, aspects_); }
  void GiveBack(GLint to) const { CopyInPlace(framebuffer_, to, bounds_, aspects_); }
  GLuint framebuffer() const { return framebuffer_; }

 private:
  Rect bounds_;
  GLbitfield aspects_ = AttachedAspects();
  GLuint framebuffer_ = 0;
  GLuint buffer_ = 0;
};

}  // namespace gnomon::gl
