#pragma once

#include "drivers/gl/functions.h"
#include "reference/frame/captures.h"

namespace gnomon::gl {

// A framebuffer object with colour, depth and stencil, which its context owns.
class Framebuffer {
 public:
  // Leaves it bound. Throws unless it is complete and has exactly the bits that the format names.
  Framebuffer(const Functions& gl, int width, int height, DepthFormat format);

  void Bind() const;

  // It must be bound.
  CapturedPlanes Read(const Capture& capture) const;

 private:
  GLuint NewRenderbuffer(GLenum format) const;

  template <class Pixel>
  Image<Pixel> ReadPixels(GLenum format, GLenum type) const;
  Image<StoredDepth> ReadDepth() const;

  const Functions& gl_;
  int width_;
  int height_;
  DepthFormat format_;
  GLuint name_ = 0;
};

}  // namespace gnomon::gl
