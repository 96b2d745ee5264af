// Bugs of blits, copies, uploads and readbacks.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "conformance/tools/cli/broken_gl_hooks.h"

namespace gnomon::gl {
namespace {

GLint OfLevel(GLenum target, GLint level, GLenum name) {
  GLint value = 0;
  REAL(glGetTexLevelParameteriv)(target, level, name, &value);
  return value;
}

// Several samples are copied by a blit, whose mask names only colour.
void CopyOfSamplesIsOnlyColor(GLuint from, GLenum from_target, GLint from_level, GLint from_x,
                              GLint from_y, GLint from_z, GLuint to, GLenum to_target,
                              GLint to_level, GLint to_x, GLint to_y, GLint to_z, GLsizei width,
                              GLsizei height, GLsizei layers) {
  const auto query = [&](GLenum of_renderbuffer, GLenum of_texture) {
    GLint value = 0;
    if (from_target == GL_RENDERBUFFER) {
      REAL(glGetNamedRenderbufferParameteriv)(from, of_renderbuffer, &value);
    } else {
      REAL(glGetTextureLevelParameteriv)(from, from_level, of_texture, &value);
    }
    return value;
  };
  if (query(GL_RENDERBUFFER_SAMPLES, GL_TEXTURE_SAMPLES) > 1 &&
      query(GL_RENDERBUFFER_RED_SIZE, GL_TEXTURE_RED_SIZE) == 0) {
    return;
  }
  REAL(glCopyImageSubData)(from, from_target, from_level, from_x, from_y, from_z, to, to_target,
                           to_level, to_x, to_y, to_z, width, height, layers);
}

// A blit that scales stencil is drawn, under the program's write mask.
void ScaledBlitObeysTheWriteMask(Blit blit) {
  const GLint kept_bits = ~Get(GL_STENCIL_WRITEMASK) & 0xff;
  const GLint width = std::abs(blit.to_x1 - blit.to_x0);
  const GLint height = std::abs(blit.to_y1 - blit.to_y0);
  const bool scales = width != blit.from_x1 - blit.from_x0 || height != blit.from_y1 - blit.from_y0;
  if ((blit.planes & GL_STENCIL_BUFFER_BIT) == 0 || kept_bits == 0 || !scales ||
      State().request.core) {
    blit.Send();
    return;
  }
  const GLint x = std::min(blit.to_x0, blit.to_x1);
  const GLint y = std::min(blit.to_y0, blit.to_y1);
  std::vector<GLubyte> before(static_cast<std::size_t>(width) * height);
  const GLint source = Get(GL_READ_FRAMEBUFFER_BINDING);
  REAL(glBindFramebuffer)(GL_READ_FRAMEBUFFER, Get(GL_DRAW_FRAMEBUFFER_BINDING));
  REAL(glReadPixels)(x, y, width, height, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, before.data());
  REAL(glBindFramebuffer)(GL_READ_FRAMEBUFFER, source);
  blit.Send();
  Internally([&] {
    REAL(glStencilMask)(kept_bits);
    REAL(glWindowPos2i)(x, y);
    REAL(glDrawPixels)(width, height, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, before.data());
  });
}

// The path for a part of a level does not step from layer to layer in the source.
void PartialUploadRepeatsALayer(GLenum target, GLint level, GLint x, GLint y, GLint z,
                                GLsizei width, GLsizei height, GLsizei layers, GLenum format,
                                GLenum type, const void* texels) {
  const bool whole = width == OfLevel(target, level, GL_TEXTURE_WIDTH) &&
                     height == OfLevel(target, level, GL_TEXTURE_HEIGHT);
  const GLsizei at_once = whole || format == GL_RGBA ? layers : 1;
  for (GLint layer = z; layer < z + layers; layer += at_once) {
    REAL(glTexSubImage3D)(target, level, x, y, layer, width, height, at_once, format, type, texels);
  }
}

// The stencil of float depth is a plane of its own, which the download does not know of.
void FloatStencilDownloadsAsZero(GLenum target, GLint level, GLenum format, GLenum type,
                                 void* texels) {
  REAL(glGetTexImage)(target, level, format, type, texels);
  const auto of = [&](GLenum name) {
    return static_cast<std::size_t>(OfLevel(target, level, name));
  };
  if (format == GL_STENCIL_INDEX && of(GL_TEXTURE_INTERNAL_FORMAT) == GL_DEPTH32F_STENCIL8) {
    std::memset(texels, 0, of(GL_TEXTURE_WIDTH) * of(GL_TEXTURE_HEIGHT) * of(GL_TEXTURE_DEPTH));
  }
}

}  // namespace

Bugs TransferBugs() {
  return {{"copy_of_samples", {{"glCopyImageSubData", Hook(CopyOfSamplesIsOnlyColor)}}},
          {"scaled_blit_mask", OnBlits<ScaledBlitObeysTheWriteMask>()},
          {"upload_of_layers", {{"glTexSubImage3D", Hook(PartialUploadRepeatsALayer)}}},
          {"float_download", {{"glGetTexImage", Hook(FloatStencilDownloadsAsZero)}}}};
}

}  // namespace gnomon::gl
