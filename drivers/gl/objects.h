#pragma once

#include <vector>

#include "drivers/gl/functions.h"

namespace gnomon::gl {

// Units 0 and 1 are the frame's textures'.
inline constexpr int kSurfaceUnit = 2;

// Makes objects in the current context, and deletes them all at its end. It also holds the bindings
// that several parts of the back end change.
class Objects {
 public:
  explicit Objects(const Functions& gl) : gl_(gl) {}
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;
  ~Objects();

  const Functions& gl() const { return gl_; }

  GLuint NewBuffer();
  GLuint NewTexture();
  GLuint NewRenderbuffer();
  GLuint NewFramebuffer();

  void ActivateUnit(int unit);
  // Binds it to kSurfaceUnit, and makes it the texture that calls act on.
  void SelectSurfaceTexture(GLenum target, GLuint texture);
  void BindFramebuffers(GLuint draw, GLuint read);

 private:
  const Functions& gl_;
  std::vector<GLuint> buffers_;
  std::vector<GLuint> textures_;
  std::vector<GLuint> renderbuffers_;
  std::vector<GLuint> framebuffers_;
  int active_unit_ = 0;
  GLuint surface_texture_ = 0;
  GLuint draw_framebuffer_ = 0;
  GLuint read_framebuffer_ = 0;
};

}  // namespace gnomon::gl
