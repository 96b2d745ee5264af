#include "drivers/gl/storage.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "drivers/common/replayer.h"

namespace gnomon::gl {
namespace {

GLenum InternalFormatOf(const Surface& surface) {
  if (surface.kind == SurfaceKind::kColor) return GL_RGBA8;
  switch (*surface.depth_format) {
    case DepthFormat::kD24S8: return GL_DEPTH24_STENCIL8;
    case DepthFormat::kD32FS8: return GL_DEPTH32F_STENCIL8;
    case DepthFormat::kD16S8: break;
    case DepthFormat::kD16: return GL_DEPTH_COMPONENT16;
    case DepthFormat::kD24: return GL_DEPTH_COMPONENT24;
    case DepthFormat::kD32F: return GL_DEPTH_COMPONENT32F;
    case DepthFormat::kS8: return GL_STENCIL_INDEX8;
  }
  throw Unsupported("OpenGL has no d16s8");
}

GLenum TextureTargetOf(const Surface& surface) {
  if (surface.samples == 1) return surface.layers == 1 ? GL_TEXTURE_2D : GL_TEXTURE_2D_ARRAY;
  return surface.layers == 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
}

}  // namespace

Storage::Storage(Objects& objects, const Surface& surface, StorageKind kind)
    : objects_(&objects), surface_(surface), kind_(kind) {
  if (kind == StorageKind::kWindow) return;
  const Features& features = objects.gl().features;
  const GLenum format = kind == StorageKind::kWords ? GL_R32UI : InternalFormatOf(surface);
  if (kind == StorageKind::kTexture || (format == GL_RGBA8 && !features.rgba8_renderbuffer)) {
    AllocateTexture(format);
  } else if (format == GL_DEPTH24_STENCIL8 && !features.packed_depth_stencil) {
    name_ = NewRenderbuffer(GL_DEPTH_COMPONENT24);
    separate_stencil_ = NewRenderbuffer(GL_STENCIL_INDEX8);
  } else {
    name_ = NewRenderbuffer(format);
  }
}

void Storage::RequireSamples(GLenum target, int samples) const {
  std::array<GLint, 32> counts{};
  objects_->gl().GetInternalformativ(target, InternalFormatOf(surface_), GL_SAMPLES, counts.size(),
                                     counts.data());
  if (std::ranges::count(counts, samples) > 0) return;
  const std::string_view format = surface_.depth_format ? NameOf(*surface_.depth_format) : "colour";
  throw Unsupported(fmt::format("the device has no {} with {} samples", format, samples));
}

// With a filter that takes no mipmaps only the base level is read, so another may be attached
// (OpenGL 4.6, section 9.3.1).
void Storage::SelectFor(const Fetch& fetch) {
  const Functions& gl = objects_->gl();
  Select();
  if (Changes(base_level_, fetch.from.level)) {
    gl.TexParameteri(target_, GL_TEXTURE_BASE_LEVEL, base_level_);
  }
  if (is_packed() && Changes(fetched_plane_, fetch.plane)) {
    gl.TexParameteri(target_, GL_DEPTH_STENCIL_TEXTURE_MODE,
                     fetch.plane == Plane::kDepth ? GL_DEPTH_COMPONENT : GL_STENCIL_INDEX);
  }
  constexpr std::array<GLint, 5> kSources{GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA, GL_ZERO};
  for (int channel = 0; channel < 4; ++channel) {
    if (!Changes(swizzle_[channel], fetch.swizzle[channel])) continue;
    gl.TexParameteri(target_, GL_TEXTURE_SWIZZLE_R + channel,
                     kSources[static_cast<std::size_t>(swizzle_[channel])]);
  }
}

void Storage::Upload(const SurfaceView& view, const Rect& rect, const Texels& texels) const {
  // The other plane would become undefined (OpenGL 4.6, section 8.5).
  if (texels.planes() != surface_.planes()) {
    throw Unsupported("OpenGL uploads the depth and stencil of a surface only together");
  }
  const auto upload = [&](GLenum format, GLenum type, const auto& word_at) {
    UploadWords(view, rect, format, type, word_at);
  };
  const std::vector<StoredDepth>& depth = texels.depth.pixels;
  const std::vector<std::uint8_t>& stencil = texels.stencil.pixels;
  if (surface_.kind == SurfaceKind::kColor) {
    upload(GL_RGBA, GL_UNSIGNED_BYTE, [&](std::size_t i) { return texels.color.pixels[i]; });
    return;
  }
  switch (*surface_.depth_format) {
    case DepthFormat::kD24S8:
      upload(GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8,
             [&](std::size_t i) { return depth[i] << 8 | stencil[i]; });
      break;
    case DepthFormat::kD32FS8:
      upload(GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV,
             [&](std::size_t i) { return std::array<std::uint32_t, 2>{depth[i], stencil[i]}; });
      break;
    case DepthFormat::kD16S8: break;  // No storage has it.
    case DepthFormat::kD16:
      upload(GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT,
             [&](std::size_t i) { return static_cast<std::uint16_t>(depth[i]); });
      break;
    case DepthFormat::kD24:
      upload(GL_DEPTH_COMPONENT, GL_UNSIGNED_INT,
             [&](std::size_t i) { return depth[i] << 8 | depth[i] >> 16; });
      break;
    case DepthFormat::kD32F:
      upload(GL_DEPTH_COMPONENT, GL_FLOAT, [&](std::size_t i) { return depth[i]; });
      break;
    case DepthFormat::kS8:
      upload(GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, [&](std::size_t i) { return stencil[i]; });
      break;
  }
}

GLuint Storage::NewRenderbuffer(GLenum format) const {
  const Functions& gl = objects_->gl();
  const GLuint renderbuffer = objects_->NewRenderbuffer();
  gl.BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  if (surface_.samples == 1) {
    gl.RenderbufferStorage(GL_RENDERBUFFER, format, surface_.width, surface_.height);
  } else {
    RequireSamples(GL_RENDERBUFFER, surface_.samples);
    gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, surface_.samples, format, surface_.width,
                                      surface_.height);
  }
  return renderbuffer;
}

void Storage::AllocateTexture(GLenum format) {
  const Functions& gl = objects_->gl();
  target_ = TextureTargetOf(surface_);
  if (format == GL_STENCIL_INDEX8 && !gl.features.stencil8_textures) {
    throw Unsupported("the context has no textures of stencil alone");
  }
  if (target_ == GL_TEXTURE_2D_MULTISAMPLE_ARRAY && !gl.TexStorage3DMultisample) {
    throw Unsupported("the context has no multisampled array textures");
  }
  if (surface_.samples > 1) RequireSamples(target_, surface_.samples);
  kind_ = StorageKind::kTexture;
  name_ = objects_->NewTexture();
  Select();
  const int width = surface_.width;
  const int height = surface_.height;
  if (target_ == GL_TEXTURE_2D_MULTISAMPLE_ARRAY) {
    gl.TexStorage3DMultisample(target_, surface_.samples, format, width, height, surface_.layers,
                               /*fixedsamplelocations=*/GL_TRUE);
  } else if (target_ == GL_TEXTURE_2D_MULTISAMPLE) {
    gl.TexStorage2DMultisample(target_, surface_.samples, format, width, height,
                               /*fixedsamplelocations=*/GL_TRUE);
  } else if (target_ == GL_TEXTURE_2D_ARRAY) {
    gl.TexStorage3D(target_, surface_.levels, format, width, height, surface_.layers);
  } else if (gl.TexStorage2D) {
    gl.TexStorage2D(target_, surface_.levels, format, width, height);
  } else {  // The colour of OpenGL ES 2.0.
    gl.TexImage2D(target_, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  }
  // The compatibility profile would read a depth as a luminance.
  if (surface_.kind != SurfaceKind::kColor && !gl.features.es && !gl.features.core) {
    gl.TexParameteri(target_, GL_DEPTH_TEXTURE_MODE, GL_RED);
  }
  if (surface_.samples > 1) return;  // It has no sampler.
  // Some devices draw only into a texture that they could also sample.
  gl.TexParameteri(target_, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  gl.TexParameteri(target_, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  gl.TexParameteri(target_, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl.TexParameteri(target_, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

// `word_at` takes an index into the texels.
template <class WordAt>
void Storage::UploadWords(const SurfaceView& view, const Rect& rect, GLenum format, GLenum type,
                          const WordAt& word_at) const {
  std::vector<decltype(word_at(0))> words;
  for (int layer = 0; layer < view.layers; ++layer) {
    for (int y = rect.height - 1; y >= 0; --y) {
      const std::size_t row = (static_cast<std::size_t>(layer) * rect.height + y) * rect.width;
      for (int x = 0; x < rect.width; ++x) words.push_back(word_at(row + x));
    }
  }
  const Functions& gl = objects_->gl();
  const auto [x, y, width, height] = FromBottom(rect, surface_.bounds(view.level).height);
  Select();
  if (target_ == GL_TEXTURE_2D) {
    gl.TexSubImage2D(target_, view.level, x, y, width, height, format, type, words.data());
  } else {
    gl.TexSubImage3D(target_, view.level, x, y, view.layer, width, height, view.layers, format,
                     type, words.data());
  }
}

}  // namespace gnomon::gl
