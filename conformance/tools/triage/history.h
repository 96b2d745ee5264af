// All that happens to one pixel on the oracle.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "reference/frame/captures.h"
#include "reference/raster/plain/plain.h"

namespace gnomon {

struct PixelValue {
  Rgba8 color{};
  StoredDepth depth = 0;
  std::uint8_t stencil = 0;

  friend bool operator==(const PixelValue&, const PixelValue&) = default;
};

struct TracedFragment {
  std::size_t triangle = 0;  // In its draw, from 0.
  bool front = false;
  StoredDepth depth = 0;
  Fate fate = Fate::kPass;
  StencilFace face{};             // As it applies to this triangle.
  std::optional<StencilOp> op{};  // None if the stencil test is off or is not reached.
};

// A fragment, or a clear or a reset that reaches the pixel.
struct PixelEvent {
  std::size_t command = 0;
  std::optional<TracedFragment> fragment{};
  PixelValue before{};
  PixelValue after{};
};

// The frame is valid, and the pixel is inside it. `format` is that of the target.
std::vector<PixelEvent> HistoryOf(const Frame& frame, DepthFormat format, int x, int y);

}  // namespace gnomon
