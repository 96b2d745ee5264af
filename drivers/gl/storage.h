#pragma once

#include <array>
#include <cstdint>

#include "drivers/gl/objects.h"
#include "reference/frame/state.h"

namespace gnomon::gl {

enum class StorageKind : std::uint8_t {
  kRenderbuffer,
  kTexture,
  kWindow,
  kWords,  // A renderbuffer with a 32-bit integer in the place of each colour.
};

// The memory of a surface. Its bottom row comes first, as OpenGL draws it.
class Storage {
 public:
  // A surface of depth or stencil names its format. Throws Unsupported if the context has no such
  // texture.
  Storage(Objects& objects, const Surface& surface, StorageKind kind);

  const Surface& surface() const { return surface_; }
  StorageKind kind() const { return kind_; }
  GLenum target() const { return target_; }  // GL_RENDERBUFFER, or a texture's.
  GLuint name(Plane plane = Plane::kDepth) const {
    return plane == Plane::kStencil && separate_stencil_ != 0 ? separate_stencil_ : name_;
  }
  bool is_packed() const {
    return surface_.planes().depth && surface_.planes().stencil && separate_stencil_ == 0;
  }

  // Throws Unsupported unless the device has exactly so many for the format and that target.
  void RequireSamples(GLenum target, int samples) const;

  // The rest is for a texture.

  void Select() const { objects_->SelectSurfaceTexture(target_, name_); }

  // Selects it with the fetch's level, plane and swizzle.
  void SelectFor(const Fetch& fetch);

  // The view is taken to be of this surface.
  void Upload(const SurfaceView& view, const Rect& rect, const Texels& texels) const;

 private:
  GLuint NewRenderbuffer(GLenum format) const;
  void AllocateTexture(GLenum format);

  template <class WordAt>
  void UploadWords(const SurfaceView& view, const Rect& rect, GLenum format, GLenum type,
                   const WordAt& word_at) const;

  Objects* objects_;
  Surface surface_;
  StorageKind kind_;
  GLenum target_ = GL_RENDERBUFFER;
  GLuint name_ = 0;
  GLuint separate_stencil_ = 0;  // Only in a context with no packed format.
  int base_level_ = 0;
  Plane fetched_plane_ = Plane::kDepth;
  std::array<Swizzle, 4> swizzle_ = kNoSwizzle;
};

// The same pixels, with rows counted from the bottom of an image of that height.
constexpr Rect FromBottom(const Rect& rect, int height) {
  return {rect.x, height - rect.bottom(), rect.width, rect.height};
}

}  // namespace gnomon::gl
