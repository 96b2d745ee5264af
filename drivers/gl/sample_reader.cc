#include "drivers/gl/sample_reader.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "drivers/common/device.h"
#include "drivers/gl/readback.h"

namespace gnomon::gl {
namespace {

StoredDepth NearestFixed(std::uint32_t float_bits, DepthFormat format) {
  const double depth = std::fmin(std::fmax(std::bit_cast<float>(float_bits), 0.0), 1.0);
  return static_cast<StoredDepth>(std::lround(depth * FarthestDepth(format)));
}

Rgba8 ColorOfWord(std::uint32_t word) {
  const auto byte = [&](int index) { return static_cast<std::uint8_t>(word >> 8 * index); };
  return {byte(0), byte(1), byte(2), byte(3)};
}

}  // namespace

void SampleReader::Read(const Capture& capture, Plane plane, CapturedPlanes& into) {
  const SurfaceView view = capture.ViewOf(plane);
  Storage& source = surfaces_[view.surface];
  const Image<std::uint32_t> words = Words(source, {view, plane, capture.sample});
  if (plane == Plane::kColor) {
    into.color = Converted<Rgba8>(words, ColorOfWord);
  } else if (plane == Plane::kStencil) {
    into.stencil = Converted<std::uint8_t>(words, std::identity());
  } else if (const DepthFormat format = *source.surface().depth_format; IsFloat(format)) {
    into.depth = words;
  } else {
    into.depth = Converted<StoredDepth>(
        words, [&](std::uint32_t word) { return NearestFixed(word, format); });
    if (InfoOf(format).depth_bits == 24) into.depth = Exact24(words, std::move(into.depth));
  }
}

Image<std::uint32_t> SampleReader::Words(Storage& source, const Fetch& fetch) {
  const Rect bounds = source.surface().bounds(fetch.from.level);
  const Storage& words =
      surfaces_.Scratch({bounds.width, bounds.height, SurfaceKind::kColor}, StorageKind::kWords);
  const Framebuffer& framebuffer = surfaces_.FramebufferOf(Attachments().Add({&words}));
  cover_(framebuffer, source, fetch);
  return ReadWords(objects_, framebuffer);
}

// A float has no bit to spare for 24 of depth, and a device need not round the conversion correctly
// (OpenGL 4.6, section 2.3.4.1). So the device converts each guess too, until the floats agree.
Image<StoredDepth> SampleReader::Exact24(const Image<std::uint32_t>& fetched,
                                         Image<StoredDepth> guess) {
  constexpr int kMostTries = 4;
  const Surface surface{guess.width, guess.height, SurfaceKind::kDepthStencil, DepthFormat::kD24S8};
  Storage& storage = surfaces_.Scratch(surface, StorageKind::kTexture);
  Texels texels{.depth = std::move(guess),
                .stencil = Image<std::uint8_t>::Filled(surface.width, surface.height)};
  for (int tries = 0; tries < kMostTries; ++tries) {
    storage.Upload({}, surface.bounds(), texels);
    const Image<std::uint32_t> converted = Words(storage, {.plane = Plane::kDepth});
    if (converted == fetched) return std::move(texels.depth);
    for (std::size_t i = 0; i < fetched.pixels.size(); ++i) {
      StoredDepth& depth = texels.depth.pixels[i];
      if (converted.pixels[i] < fetched.pixels[i] && depth < kMaxD24) ++depth;
      if (converted.pixels[i] > fetched.pixels[i] && depth > 0) --depth;
    }
  }
  throw Unsupported("a shader cannot read the 24 bits of a sample's depth exactly");
}

}  // namespace gnomon::gl
