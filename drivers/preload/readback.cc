#include "drivers/preload/readback.h"

#include <algorithm>
#include <utility>

namespace gnomon::preload {
namespace {

template <class Word>
Image<Word> Pixels(const Target& target, GLenum format, GLenum type) {
  auto image = Image<Word>::Filled(target.width, target.height);
  CallsFailed();
  Gl().ReadPixels(0, 0, target.width, target.height, format, type, image.pixels.data());
  // A window that has just grown may still have its smaller buffer, beyond which nothing is read.
  auto corner = static_cast<Word>(~Word{0});
  Gl().ReadPixels(target.width - 1, target.height - 1, 1, 1, format, type, &corner);
  if (CallsFailed() || corner != image.pixels.back()) return {};
  for (int y = 0; y < image.height / 2; ++y) {  // The bottom row came first.
    Word* row = &image.at(0, y);
    std::swap_ranges(row, row + image.width, &image.at(0, image.height - 1 - y));
  }
  return image;
}

template <class To, class From>
Image<To> Shifted(const Image<From>& words, int bits) {
  auto image = Image<To>::Filled(words.width, words.height);
  std::ranges::transform(words.pixels, image.pixels.begin(),
                         [bits](From word) { return static_cast<To>(word >> bits); });
  return image;
}

Contents ReadOneSample(const Target& target) {
  const DepthFormat format = *target.depth_format;
  if (format == DepthFormat::kD24S8) {
    const auto words = Pixels<std::uint32_t>(target, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8);
    return {Shifted<StoredDepth>(words, 8), Shifted<std::uint8_t>(words, 0)};
  }
  Contents contents;
  if (IsFloat(format)) {
    contents.depth = Pixels<StoredDepth>(target, GL_DEPTH_COMPONENT, GL_FLOAT);
  } else if (InfoOf(format).depth_bits == 16) {
    contents.depth = Shifted<StoredDepth>(
        Pixels<std::uint16_t>(target, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT), 0);
  } else if (PlanesOf(format).depth) {
    contents.depth =
        Shifted<StoredDepth>(Pixels<std::uint32_t>(target, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT), 8);
  }
  if (PlanesOf(format).stencil) {
    contents.stencil = Pixels<std::uint8_t>(target, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE);
  }
  return contents;
}

// With the program's ways of packing and altering pixels set aside.
Contents ReadPlainly(const Target& target) {
  constexpr std::array<std::pair<GLenum, GLint>, 6> kPacking{{{GL_PACK_ALIGNMENT, 1},
                                                              {GL_PACK_ROW_LENGTH, 0},
                                                              {GL_PACK_SKIP_ROWS, 0},
                                                              {GL_PACK_SKIP_PIXELS, 0},
                                                              {GL_PACK_SWAP_BYTES, 0},
                                                              {GL_PACK_INVERT_MESA, 0}}};
  constexpr std::array<std::pair<GLenum, GLfloat>, 5> kTransfer{{{GL_DEPTH_SCALE, 1},
                                                                 {GL_DEPTH_BIAS, 0},
                                                                 {GL_INDEX_SHIFT, 0},
                                                                 {GL_INDEX_OFFSET, 0},
                                                                 {GL_MAP_STENCIL, 0}}};
  auto packing = kPacking;
  auto transfer = kTransfer;
  const auto exchange = [&] {
    for (auto& [name, value] : packing) {
      const GLint now = Integer(name, value);
      if (now != value) Gl().PixelStorei(name, std::exchange(value, now));
    }
    for (auto& [name, value] : transfer) {
      const GLfloat now = Floats<1>(name, {value})[0];
      if (now != value) Gl().PixelTransferf(name, std::exchange(value, now));
    }
  };
  const GLint pack_buffer = Integer(GL_PIXEL_PACK_BUFFER_BINDING);
  Gl().BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  exchange();
  const Finally restore([&] {
    exchange();
    Gl().BindBuffer(GL_PIXEL_PACK_BUFFER, pack_buffer);
  });
  return ReadOneSample(target);
}

GLenum InternalFormatOf(DepthFormat format) {
  switch (format) {
    case DepthFormat::kD24S8: return GL_DEPTH24_STENCIL8;
    case DepthFormat::kD32FS8: return GL_DEPTH32F_STENCIL8;
    case DepthFormat::kD16: return GL_DEPTH_COMPONENT16;
    case DepthFormat::kD24: return GL_DEPTH_COMPONENT24;
    case DepthFormat::kD32F: return GL_DEPTH_COMPONENT32F;
    case DepthFormat::kS8: return GL_STENCIL_INDEX8;
    case DepthFormat::kD16S8: break;  // OpenGL has it only as two buffers.
  }
  return GL_NONE;
}

// glReadPixels resolves a window, but refuses a framebuffer object with several samples.
Contents ResolveAndRead(const BoundBuffer& buffer) {
  const Target& target = buffer.target;
  GLuint storage = 0;
  GLuint resolved = 0;
  const GLint renderbuffer = Integer(GL_RENDERBUFFER_BINDING);
  Gl().GenRenderbuffers(1, &storage);
  Gl().GenFramebuffers(1, &resolved);
  const Finally remove([&] {
    Gl().BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    Gl().DeleteFramebuffers(1, &resolved);
    Gl().DeleteRenderbuffers(1, &storage);
  });
  const auto drawing = WithFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
  const auto unscissored = With(GL_SCISSOR_TEST, false);
  CallsFailed();
  Gl().BindRenderbuffer(GL_RENDERBUFFER, storage);
  Gl().RenderbufferStorage(GL_RENDERBUFFER, InternalFormatOf(*target.depth_format), target.width,
                           target.height);
  const auto attach = [&](const AttachedImage& image, GLenum point) {
    if (image) Gl().FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, point, GL_RENDERBUFFER, storage);
  };
  attach(buffer.depth, GL_DEPTH_ATTACHMENT);
  attach(buffer.stencil, GL_STENCIL_ATTACHMENT);
  Gl().BlitFramebuffer(0, 0, target.width, target.height, 0, 0, target.width, target.height,
                       GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT, GL_NEAREST);
  if (CallsFailed()) return {};
  const auto reading = WithFramebuffer(GL_READ_FRAMEBUFFER, resolved);
  return ReadPlainly(target);
}

}  // namespace

Contents ReadBoundBuffer(const BoundBuffer& buffer) {
  const auto reading = WithFramebuffer(GL_READ_FRAMEBUFFER, buffer.framebuffer);
  if (buffer.framebuffer != 0 && buffer.target.samples > 1) return ResolveAndRead(buffer);
  return ReadPlainly(buffer.target);
}

}  // namespace gnomon::preload
