#include "reference/raster/plain/framebuffer.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <span>

#include "reference/raster/plain/depth.h"

namespace gnomon {
namespace {

// Sets the bits of `mask` to those of `value` in each pixel, taken as one Word.
template <class Pixel, class Word>
void Fill(Image<Pixel>& plane, const Rect& rect, Word value, Word mask) {
  if (mask == 0 || rect.empty()) return;
  for (int y = rect.y; y < rect.bottom(); ++y) {
    if (y > rect.y && mask == std::numeric_limits<Word>::max()) {
      std::copy_n(&plane.at(rect.x, rect.y), rect.width, &plane.at(rect.x, y));
      continue;
    }
    for (Pixel& pixel : std::span(&plane.at(rect.x, y), rect.width)) {
      const Word merged = (std::bit_cast<Word>(pixel) & ~mask) | (value & mask);
      pixel = std::bit_cast<Pixel>(merged);
    }
  }
}

template <class Pixel>
Image<Pixel> WithoutPadding(const Image<Pixel>& plane) {
  auto image = Image<Pixel>::Filled(plane.width - Framebuffer::kRowPadding, plane.height);
  for (int y = 0; y < image.height; ++y) std::copy_n(&plane.at(0, y), image.width, &image.at(0, y));
  return image;
}

}  // namespace

Framebuffer MakeFramebuffer(const Target& target, DepthFormat format) {
  const int pitch = target.width + Framebuffer::kRowPadding;
  return {.bounds = target.bounds(),
          .format = format,
          .color = Image<Rgba8>::Filled(pitch, target.height),
          .depth = Image<StoredDepth>::Filled(pitch, target.height),
          .stencil = Image<std::uint8_t>::Filled(pitch, target.height)};
}

void ClearPlanes(const Clear& clear, const ClearExtent& extent, Framebuffer& framebuffer) {
  Rgba8 color{};
  Rgba8 color_mask{};
  for (int channel = 0; channel < 4; ++channel) {
    if (!Writes(extent.color_mask, channel)) continue;
    color[channel] = ToUnorm8((*clear.color)[channel]);
    color_mask[channel] = 0xff;
  }
  Fill(framebuffer.color, extent.rect, std::bit_cast<std::uint32_t>(color),
       std::bit_cast<std::uint32_t>(color_mask));
  if (extent.depth) {
    Fill(framebuffer.depth, extent.rect, EncodeDepth(*clear.depth, framebuffer.format), ~0U);
  }
  Fill(framebuffer.stencil, extent.rect, clear.stencil.value_or(0), extent.stencil_mask);
}

CapturedPlanes ReadPlanes(const Capture& capture, const Framebuffer& framebuffer) {
  CapturedPlanes planes{.name = capture.name};
  if (capture.planes.color) planes.color = WithoutPadding(framebuffer.color);
  if (capture.planes.depth) planes.depth = WithoutPadding(framebuffer.depth);
  if (capture.planes.stencil) planes.stencil = WithoutPadding(framebuffer.stencil);
  return planes;
}

}  // namespace gnomon
