#include "drivers/gl/framebuffer.h"

#include <fmt/format.h>

#include <cassert>
#include <stdexcept>

#include "drivers/gl/functions.h"

namespace gnomon::gl {
namespace {

void RequireBits(const Functions& gl, GLenum query, Plane plane, int wanted) {
  const GLint bits = IntegerOf(gl, query);
  if (bits != wanted) {
    throw std::runtime_error(
        fmt::format("the framebuffer has {} {} bits, not {}", bits, NameOf(plane), wanted));
  }
}

struct GlDepthFormat {
  GLenum packed;       // With stencil.
  GLenum depth_alone;  // GL_NONE if a context that has the format always has it packed.
  int bits;
  bool may_be_deeper;
};

GlDepthFormat ToGl(DepthFormat format) {
  switch (format) {
    case DepthFormat::kD24S8: return {GL_DEPTH24_STENCIL8, GL_DEPTH_COMPONENT24, 24, true};
    case DepthFormat::kD32FS8: return {GL_DEPTH32F_STENCIL8, GL_NONE, 32, false};
    default: break;
  }
  throw std::logic_error("no such depth format");
}

}  // namespace

Framebuffer::Framebuffer(const Functions& gl, int width, int height, DepthFormat format)
    : gl_(gl), width_(width), height_(height), format_(format) {
  const GlDepthFormat storage = ToGl(format);
  if (gl_.features.packed_depth_stencil || storage.depth_alone == GL_NONE) {
    depth_ = stencil_ = NewRenderbuffer(storage.packed);
  } else {
    depth_ = NewRenderbuffer(storage.depth_alone);
    stencil_ = NewRenderbuffer(GL_STENCIL_INDEX8);
  }
  Assemble();
  gl_.PixelStorei(GL_PACK_ALIGNMENT, 1);
}

Framebuffer Framebuffer::WithSpareColor() const {
  Framebuffer spare = *this;
  spare.Assemble();
  return spare;
}

void Framebuffer::Bind() const { gl_.BindFramebuffer(GL_FRAMEBUFFER, name_); }

Image<Rgba8> Framebuffer::ReadColor() const { return ReadPixels<Rgba8>(GL_RGBA, GL_UNSIGNED_BYTE); }

// Each format is read in its own type where it can be, so that no conversion rounds it.
Image<StoredDepth> Framebuffer::ReadDepth() const {
  assert(gl_.features.reads_depth);
  switch (format_) {
    case DepthFormat::kD32FS8: return ReadPixels<StoredDepth>(GL_DEPTH_COMPONENT, GL_FLOAT);
    case DepthFormat::kD24S8: {
      auto words = depth_ == stencil_
                       ? ReadPixels<StoredDepth>(GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8)
                       : ReadPixels<StoredDepth>(GL_DEPTH_COMPONENT, GL_UNSIGNED_INT);
      for (StoredDepth& pixel : words.pixels) pixel >>= 8;
      return words;
    }
    default: break;
  }
  throw std::logic_error("no such depth format");
}

Image<std::uint8_t> Framebuffer::ReadStencil() const {
  assert(gl_.features.reads_stencil);
  return ReadPixels<std::uint8_t>(GL_STENCIL_INDEX, GL_UNSIGNED_BYTE);
}

GLuint Framebuffer::NewRenderbuffer(GLenum format) const {
  GLuint renderbuffer = 0;
  gl_.GenRenderbuffers(1, &renderbuffer);
  gl_.BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  gl_.RenderbufferStorage(GL_RENDERBUFFER, format, width_, height_);
  return renderbuffer;
}

GLuint Framebuffer::NewColorTexture() const {
  const GLint bound = IntegerOf(gl_, GL_TEXTURE_BINDING_2D);
  GLuint texture = 0;
  gl_.GenTextures(1, &texture);
  gl_.BindTexture(GL_TEXTURE_2D, texture);
  // Some devices draw only into a texture that they could also sample.
  gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  gl_.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width_, height_, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  gl_.BindTexture(GL_TEXTURE_2D, bound);
  return texture;
}

void Framebuffer::Assemble() {
  gl_.GenFramebuffers(1, &name_);
  Bind();
  if (gl_.features.rgba8_renderbuffer) {
    gl_.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                NewRenderbuffer(GL_RGBA8));
  } else {
    gl_.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, NewColorTexture(),
                             0);
  }
  gl_.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth_);
  gl_.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, stencil_);
  RequireComplete();
}

void Framebuffer::RequireComplete() const {
  const GLenum status = gl_.CheckFramebufferStatus(GL_FRAMEBUFFER);
  CheckErrors(gl_);
  if (status != GL_FRAMEBUFFER_COMPLETE) {
    throw std::runtime_error(fmt::format("a framebuffer with {}{} is incomplete: status {:#06x}",
                                         NameOf(format_),
                                         depth_ == stencil_ ? "" : " in separate buffers", status));
  }
  RequireBits(gl_, GL_STENCIL_BITS, Plane::kStencil, 8);
  const GlDepthFormat storage = ToGl(format_);
  if (!storage.may_be_deeper || IntegerOf(gl_, GL_DEPTH_BITS) < storage.bits) {
    RequireBits(gl_, GL_DEPTH_BITS, Plane::kDepth, storage.bits);
  }
  for (const GLenum channel : {GL_RED_BITS, GL_GREEN_BITS, GL_BLUE_BITS, GL_ALPHA_BITS}) {
    RequireBits(gl_, channel, Plane::kColor, 8);
  }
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

}  // namespace gnomon::gl
