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

}  // namespace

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

}  // namespace gnomon
