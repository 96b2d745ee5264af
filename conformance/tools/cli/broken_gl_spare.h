// A place where a bug puts depth and stencil aside.
#pragma once

#include "conformance/tools/cli/broken_gl_watcher.h"

namespace gnomon::gl {

// Those of the framebuffer that is drawn to.
GLbitfield AttachedAspects();

// Has the format of the framebuffer that is drawn to, whose aspects must be in one image.
class Spare {
 public:
  Spare(const Rect& bounds, GLint samples);
  Spare(const Spare&) = delete;
  Spare& operator=(const Spare&) = delete;
  ~Spare();

  static bool IsPossible();

  void Take(GLint from) const { Copy(from, static_cast<GLint>(framebuffer_)); }
  void GiveBack(GLint to) const { Copy(static_cast<GLint>(framebuffer_), to); }
  GLuint framebuffer() const { return framebuffer_; }

 private:
  void Copy(GLint from, GLint to) const;

  Rect bounds_;
  GLbitfield aspects_ = AttachedAspects();
  GLuint framebuffer_ = 0;
  GLuint buffer_ = 0;
};

}  // namespace gnomon::gl
