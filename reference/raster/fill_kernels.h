// The tuned path's inner loops, compiled for every SIMD target and chosen at run time.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "reference/raster/pipeline.h"
#include "reference/raster/setup.h"

namespace gnomon {

// A band's depth and stencil at 1920 pixels take 300 KB, which a core's own cache holds.
inline constexpr int kBandRows = 32;

// The pixels that a triangle covers in the rows of one band: from begin up to end, in each.
struct Spans {
  int top = 0;
  int rows = 0;
  std::array<std::int32_t, kBandRows> begin{};
  std::array<std::int32_t, kBandRows> end{};
};

void FindSpans(const Triangle& triangle, int band, Spans& spans);

struct BandWork {
  const Pipeline* pipeline = nullptr;
  std::span<const Triangle> triangles;
  std::span<const std::uint32_t> bin;  // The triangles to fill, in order.
  int band = 0;
};

// For a draw that only counts. The planes are a Framebuffer's, with its padding.
void FillCounts(const BandWork& work, const Image<StoredDepth>& depth, Image<std::uint8_t>& counts);
void FillCounts(const BandWork& work, const Image<StoredDepth>& depth, Image<std::int32_t>& counts);

// For any draw that needs no shading.
void FillDepthStencil(const BandWork& work, Image<StoredDepth>& depth,
                      Image<std::uint8_t>& stencil);

}  // namespace gnomon
