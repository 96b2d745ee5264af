#include "drivers/gl/framebuffer.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace gnomon::gl {
namespace {

void RequireBits(const Functions& gl, GLenum query, Plane plane, int wanted) {
  const GLint bits = IntegerOf(gl, query);
  if (bits != wanted) {
    throw std::runtime_error(
        fmt::format("the framebuffer has {} {} bits, not {}", bits, NameOf(plane), wanted));
  }
}

}  // namespace

Framebuffer::Framebuffer(const Functions& gl, int width, int height, DepthFormat format)
    : gl_(gl), width_(width), height_(height), format_(format) {
  const bool fixed_point = format == DepthFormat::kD24S8;
  const GLuint color = NewRenderbuffer(GL_RGBA8);
  const GLuint depth_stencil =
      NewRenderbuffer(fixed_point ? GL_DEPTH24_STENCIL8 : GL_DEPTH32F_STENCIL8);
  gl_.GenFramebuffers(1, &name_);
  Bind();
  gl_.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
  for (const GLenum attachment : {GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT}) {
    gl_.FramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, depth_stencil);
  }
  CheckErrors(gl_);
  const GLenum status = gl_.CheckFramebufferStatus(GL_FRAMEBUFFER);
  if (status != GL_FRAMEBUFFER_COMPLETE) {
    throw std::runtime_error(
        fmt::format("a framebuffer with {} is incomplete: status {:#06x}", NameOf(format), status));
  }
  RequireBits(gl_, GL_STENCIL_BITS, Plane::kStencil, 8);
  RequireBits(gl_, GL_DEPTH_BITS, Plane::kDepth, fixed_point ? 24 : 32);
  gl_.PixelStorei(GL_PACK_ALIGNMENT, 1);
}

void Framebuffer::Bind() const { gl_.BindFramebuffer(GL_FRAMEBUFFER, name_); }

CapturedPlanes Framebuffer::Read(const Capture& capture) const {
  CapturedPlanes planes{.name = capture.name};
  if (capture.planes.color) planes.color = ReadPixels<Rgba8>(GL_RGBA, GL_UNSIGNED_BYTE);
  if (capture.planes.depth) planes.depth = ReadDepth();
  if (capture.planes.stencil) {
    planes.stencil = ReadPixels<std::uint8_t>(GL_STENCIL_INDEX, GL_UNSIGNED_BYTE);
  }
  return planes;
}

GLuint Framebuffer::NewRenderbuffer(GLenum format) const {
  GLuint renderbuffer = 0;
  gl_.GenRenderbuffers(1, &renderbuffer);
  gl_.BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  gl_.RenderbufferStorage(GL_RENDERBUFFER, format, width_, height_);
  return renderbuffer;
}

template <class Pixel>
Image<Pixel> Framebuffer::ReadPixels(GLenum format, GLenum type) const {
  auto image = Image<Pixel>::Filled(width_, height_);
  gl_.ReadPixels(0, 0, width_, height_, format, type, image.pixels.data());
  for (int y = 0; y < height_ / 2; ++y) {  // The bottom row came first.
    Pixel* row = &image.at(0, y);
    std::swap_ranges(row, row + width_, &image.at(0, height_ - 1 - y));
  }
  return image;
}

// Each format is read in its own type, so that no conversion rounds it.
Image<StoredDepth> Framebuffer::ReadDepth() const {
  if (format_ == DepthFormat::kD32FS8) return ReadPixels<StoredDepth>(GL_DEPTH_COMPONENT, GL_FLOAT);
  auto packed = ReadPixels<StoredDepth>(GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8);
  for (StoredDepth& pixel : packed.pixels) pixel >>= 8;
  return packed;
}

}  // namespace gnomon::gl
