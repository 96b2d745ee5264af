// For bugs with a memory: OpenGL's calls as a driver sees them, as draws, clears and ends of
// passes.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "conformance/tools/cli/broken_gl_hooks.h"
#include "reference/frame/image.h"

namespace gnomon::gl {

// A clear of depth, stencil or both, by whichever call.
struct Wipe {
  GLbitfield planes = 0;
  GLfloat depth = 0;
  GLint stencil = 0;

  void Send() const;                    // Under the masks and the scissor.
  void SendTo(const Rect& rect) const;  // Under neither. Here rows count from the bottom.
  GLbitfield Written() const;           // The planes that are attached and have an open mask.
  bool IsWhole() const;                 // Of every pixel and bit of those.
};

inline constexpr GLbitfield kBothAspects = GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;

// Each frame gets a new one. Without overrides it is a sound driver.
class Watcher {
 public:
  virtual ~Watcher() = default;

  virtual void Draw(const Call& draw) { draw(); }
  virtual void Clear(const Wipe& wipe) { wipe.Send(); }
  virtual void AfterColorClear() {}
  // Before another framebuffer is bound, and before a read, a transfer or a wait.
  virtual void EndPass() {}
  // After the EndPass of a call that changes some surface from outside a pass.
  virtual void Overwrite() {}
};

// Those that report to State().memory.watcher.
Hooks WatchingHooks();

template <class Kind, auto... kArguments>
Hooks Watching() {
  Hooks hooks = WatchingHooks();
  // A frame binds a framebuffer before it draws or clears.
  hooks["glBindFramebuffer"] = Hook([](GLenum target, GLuint name) {
    std::shared_ptr<Watcher>& watcher = State().memory.watcher;
    if (!watcher) watcher = std::make_shared<Kind>(kArguments...);
    if (target != GL_READ_FRAMEBUFFER && std::cmp_not_equal(name, Get(GL_DRAW_FRAMEBUFFER_BINDING)))
      watcher->EndPass();
    REAL(glBindFramebuffer)(target, name);
  });
  return hooks;
}

// Of the framebuffer that is drawn to, which has depth or stencil.
Rect AttachedBounds();

// Calls visit(index, rect) for each block of 8 by 8 pixels, from the bottom row of blocks.
void ForEachBlock(const Rect& bounds, const std::function<void(std::size_t, const Rect&)>& visit);

void WithScissor(const Rect& rect, const Call& call);

// From the framebuffer that is drawn to, which has one sample. The bottom row comes first.
template <class Pixel>
Image<Pixel> ReadBack(const Rect& bounds, GLenum format, GLenum type) {
  auto image = Image<Pixel>::Filled(bounds.width, bounds.height);
  const GLint source = Get(GL_READ_FRAMEBUFFER_BINDING);
  REAL(glBindFramebuffer)(GL_READ_FRAMEBUFFER, Get(GL_DRAW_FRAMEBUFFER_BINDING));
  REAL(glReadPixels)(0, 0, bounds.width, bounds.height, format, type, image.pixels.data());
  REAL(glBindFramebuffer)(GL_READ_FRAMEBUFFER, source);
  return image;
}

template <class Pixel, class Test>
bool AllIn(const Image<Pixel>& image, const Rect& rect, const Test& test) {
  for (int y = rect.y; y < rect.bottom(); ++y) {
    for (int x = rect.x; x < rect.right(); ++x) {
      if (!test(image.at(x, y))) return false;
    }
  }
  return true;
}

// The state of one face, without its reference and masks.
struct FaceOps {
  GLint compare = GL_ALWAYS;
  GLint on_stencil_fail = GL_KEEP;
  GLint on_depth_fail = GL_KEEP;
  GLint on_pass = GL_KEEP;

  static FaceOps Of(GLenum face);
  void SendTo(GLenum face) const;
  friend bool operator==(const FaceOps&, const FaceOps&) = default;
};

}  // namespace gnomon::gl
