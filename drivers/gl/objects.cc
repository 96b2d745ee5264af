#include "drivers/gl/objects.h"

#include "drivers/common/replayer.h"

namespace gnomon::gl {
namespace {

GLuint Generate(decltype(&glGenBuffers) generate, std::vector<GLuint>& names) {
  generate(1, &names.emplace_back());
  return names.back();
}

void DeleteAll(decltype(&glDeleteBuffers) destroy, const std::vector<GLuint>& names) {
  if (!names.empty()) destroy(static_cast<GLsizei>(names.size()), names.data());
}

}  // namespace

// Deleting an object also unbinds it, so the context is left with its initial bindings.
Objects::~Objects() {
  DeleteAll(gl_.DeleteFramebuffers, framebuffers_);
  DeleteAll(gl_.DeleteRenderbuffers, renderbuffers_);
  DeleteAll(gl_.DeleteTextures, textures_);
  DeleteAll(gl_.DeleteBuffers, buffers_);
  ActivateUnit(0);
}

GLuint Objects::NewBuffer() { return Generate(gl_.GenBuffers, buffers_); }
GLuint Objects::NewTexture() { return Generate(gl_.GenTextures, textures_); }
GLuint Objects::NewRenderbuffer() { return Generate(gl_.GenRenderbuffers, renderbuffers_); }
GLuint Objects::NewFramebuffer() { return Generate(gl_.GenFramebuffers, framebuffers_); }

void Objects::ActivateUnit(int unit) {
  if (Changes(active_unit_, unit)) gl_.ActiveTexture(GL_TEXTURE0 + unit);
}

void Objects::SelectSurfaceTexture(GLenum target, GLuint texture) {
  ActivateUnit(kSurfaceUnit);
  if (Changes(surface_texture_, texture)) gl_.BindTexture(target, texture);
}

void Objects::BindFramebuffers(GLuint draw, GLuint read) {
  const bool draw_changes = Changes(draw_framebuffer_, draw);
  const bool read_changes = Changes(read_framebuffer_, read);
  if (draw == read) {  // The floors have only this target.
    if (draw_changes || read_changes) gl_.BindFramebuffer(GL_FRAMEBUFFER, draw);
    return;
  }
  if (draw_changes) gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, draw);
  if (read_changes) gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, read);
}

}  // namespace gnomon::gl
