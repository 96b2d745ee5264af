// The commands that bind surfaces and move their contents. A driver makes its API's own call for
// each, or declines the frame: it never emulates one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "reference/frame/state.h"
#include "reference/frame/surface.h"

namespace gnomon {

// What is discarded may hold any value until it is next written.
enum class LoadOp : std::uint8_t { kLoad, kClear, kDiscard };
constexpr auto NamesOf(LoadOp /*tag*/) { return Names("load", "clear", "discard"); }

enum class StoreOp : std::uint8_t { kStore, kDiscard };
constexpr auto NamesOf(StoreOp /*tag*/) { return Names("store", "discard"); }

// How a pixel's samples become one value. Colour takes the first or the last mode, and stencil any
// but the last.
enum class ResolveMode : std::uint8_t {
  // The device's choice: the stencil of one sample, and a depth between the least and the
  // greatest (OpenGL 4.6, section 18.3.1). We hold colour to the same.
  kAny,
  kSampleZero,  // This and the next are those of VkResolveModeFlagBits.
  kMin,
  kMax,
  kAverage,
};
constexpr auto NamesOf(ResolveMode /*tag*/) {
  return Names("any", "sample_zero", "min", "max", "average");
}

// One plane of a surface, in a pass.
struct Attachment {
  SurfaceView view{};
  LoadOp load = LoadOp::kLoad;
  StoreOp store = StoreOp::kStore;
  // For depth or stencil that is loaded and stored. A draw may then fetch it. See api_rules.h for a
  // draw that would write it.
  bool read_only = false;
  std::optional<SurfaceView> resolve{};  // Gets the samples at the end, whatever `store` is.
  ResolveMode resolve_mode = ResolveMode::kAny;

  friend bool operator==(const Attachment&, const Attachment&) = default;
};

// Clears and draws go to these attachments until EndPass, and to the target outside a pass. A pass
// holds only Clear, SetState, Draw and Marker. The state carries over in both directions.
//
// The attachments have one size, one count of samples and one count of layers. Several layers are
// the views of multiview: each gets every clear and draw. The test of an absent plane passes.
struct BeginPass {
  std::optional<Attachment> color{};
  std::optional<Attachment> depth{};
  std::optional<Attachment> stencil{};
  Float4 clear_color{};  // These three are for LoadOp::kClear.
  float clear_depth = 1;
  std::uint8_t clear_stencil = 0;
  // Where the pass loads, stores and resolves; none is everywhere. No clear or draw may leave it.
  std::optional<Rect> area{};
  // Above 1, attachments of one sample are drawn with so many: a load copies a value to each, and a
  // store resolves them by the attachment's mode. See api_rules.h for depth and stencil.
  int implicit_samples = 1;

  const std::optional<Attachment>& operator[](Plane plane) const {
    if (plane == Plane::kColor) return color;
    return plane == Plane::kDepth ? depth : stencil;
  }

  friend bool operator==(const BeginPass&, const BeginPass&) = default;
};

// Such a view may change at any time during the pass.
inline bool ResolvesTo(const BeginPass& pass, const SurfaceView& view) {
  return std::ranges::any_of(ValuesOf<Plane>(), [&](Plane plane) {
    return pass[plane] && pass[plane]->resolve && pass[plane]->resolve->Overlaps(view);
  });
}

struct EndPass {
  friend bool operator==(const EndPass&, const EndPass&) = default;
};

enum class CopyCall : std::uint8_t {
  kCopy,     // glCopyImageSubData, vkCmdCopyImage, CopySubresourceRegion
  kBlit,     // glBlitFramebuffer, vkCmdBlitImage, StretchRect. It alone mirrors and scales.
  kResolve,  // From several samples to one, as ResolveMode::kAny. The others keep the count.
};
constexpr auto NamesOf(CopyCall /*tag*/) { return Names("copy", "blit", "resolve"); }

// Between views of one format and one count of layers that do not overlap. It ignores the state.
struct CopySurface {
  CopyCall call = CopyCall::kCopy;
  Planes planes{};
  SurfaceView from{};
  SurfaceView to{};
  // A side of `to_rect` is a whole multiple of that of `from_rect`, or an odd fraction, so that the
  // nearest texel is never in doubt. With several samples the sides are equal.
  Rect from_rect{};
  Rect to_rect{};
  bool mirror_x = false;
  bool mirror_y = false;

  friend bool operator==(const CopySurface&, const CopySurface&) = default;
};

// An upload to a view of one sample. The texels hold its layers one below the other.
struct UpdateSurface {
  SurfaceView to{};
  int x = 0;
  int y = 0;
  Texels texels{};

  Rect rect() const { return {x, y, texels.width(), texels.height() / to.layers}; }

  friend bool operator==(const UpdateSurface&, const UpdateSurface&) = default;
};

// As glInvalidateFramebuffer. The surface's other planes keep their contents.
struct DiscardSurface {
  SurfaceView view{};
  Planes planes{};

  friend bool operator==(const DiscardSurface&, const DiscardSurface&) = default;
};

}  // namespace gnomon
