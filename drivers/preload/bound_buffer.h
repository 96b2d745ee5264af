// The depth and stencil of the framebuffer that is bound for drawing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "drivers/preload/loader.h"
#include "drivers/preload/own_calls.h"
#include "reference/frame/frame.h"

namespace gnomon::preload {

// One level and layer of a texture, a renderbuffer, or a window's own buffer.
struct AttachedImage {
  GLint type = GL_NONE;
  GLint name = 0;
  int share_group = 0;
  GLint level = 0;
  GLint face = 0;
  GLint layer = 0;
  const void* drawable = nullptr;

  explicit operator bool() const { return type != GL_NONE; }
  friend bool operator==(const AttachedImage&, const AttachedImage&) = default;
};

struct BoundBuffer {
  const void* context = nullptr;  // Null for a window, which all contexts share.
  GLuint framebuffer = 0;
  AttachedImage depth{};
  AttachedImage stencil{};
  Target target{};
  std::string obstacle{};  // If a Frame cannot hold it, a phrase such as "has 16 samples".

  Planes planes() const { return {.depth = bool{depth}, .stencil = bool{stencil}}; }

  // A depth prepass need not attach the stencil.
  bool IsSameAs(const BoundBuffer& other) const {
    return context == other.context && target.bounds() == other.target.bounds() &&
           (depth ? depth : stencil) == (other.depth ? other.depth : other.stencil);
  }
};

// None if draws reach neither depth nor stencil.
std::optional<BoundBuffer> DescribeBoundBuffer(const Current& current);

// A window may change its size between frames.
void ForgetWindowSize();

// None if any lies off the grid of sixteenths.
std::vector<SamplePosition> BoundSamplePositions(int samples);

// The texture that the active unit has for a target, or for a face of a cube. 0 for other targets
// than those that hold depth.
GLint BoundTexture(GLenum target);

}  // namespace gnomon::preload
