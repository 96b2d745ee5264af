#pragma once

#include "drivers/gl/functions.h"
#include "reference/frame/captures.h"

namespace gnomon::gl {

// A framebuffer object with colour, depth and stencil, which its context owns.
class Framebuffer {
 public:
  // Leaves it bound. Throws unless it is complete and has the bits that the format names. Only
  // D24S8's depth may have more.
  Framebuffer(const Functions& gl, int width, int height, DepthFormat format);

  // Another one, left bound, with the same depth and stencil buffers and a new colour buffer.
  Framebuffer WithSpareColor() const;

  void Bind() const;

  // It must be bound, and the context must be able to read the plane.
  Image<Rgba8> ReadColor() const;
  Image<StoredDepth> ReadDepth() const;
  Image<std::uint8_t> ReadStencil() const;

 private:
  GLuint NewRenderbuffer(GLenum format) const;
  GLuint NewColorTexture() const;
  void Assemble();
  void RequireComplete() const;

  template <class Pixel>
  Image<Pixel> ReadPixels(GLenum format, GLenum type) const;

  const Functions& gl_;
  int width_;
  int height_;
  DepthFormat format_;
  GLuint depth_ = 0;
  GLuint stencil_ = 0;
  GLuint name_ = 0;
};

}  // namespace gnomon::gl
