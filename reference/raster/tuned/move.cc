#include "reference/raster/tuned/move.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace gnomon {
namespace {

// Calls move_row(source row, destination row).
template <class MoveRow>
void ForEachMovedRow(const Moving& moving, const MoveRow& move_row) {
  constexpr int kRowsOfTask = 64;
  const Rect& rect = moving.to_rect;
  tbb::parallel_for(tbb::blocked_range(rect.y, rect.bottom(), kRowsOfTask), [&](const auto& rows) {
    for (int y = rows.begin(); y < rows.end(); ++y) move_row(moving.SourceY(y), y);
  });
}

template <class Pixel>
void CopyFirstSample(const Moving& moving, const Image<Pixel>& from, Image<Pixel>& to) {
  ForEachMovedRow(moving, [&](int from_y, int y) {
    std::copy_n(&from.at(moving.from_rect.x, from_y), moving.to_rect.width,
                &to.at(moving.to_rect.x, y));
  });
}

void AverageColors(const Moving& moving, SurfaceStore& surfaces, Image<Rgba8>& to) {
  std::vector<const Image<Rgba8>*> samples;
  samples.reserve(moving.from.size());
  for (const Slice& slice : moving.from) samples.push_back(&surfaces.TexelsOf(slice).color);
  // The mask tells the compiler that 16-bit lanes will do.
  const int shift = std::countr_zero(samples.size()) & 7;
  ForEachMovedRow(moving, [&](int from_y, int y) {
    constexpr int kPixels = 256;
    std::array<std::uint16_t, 4UL * kPixels> sums;
    for (int x = 0; x < moving.to_rect.width; x += kPixels) {
      const int bytes = 4 * std::min(kPixels, moving.to_rect.width - x);
      std::fill_n(sums.begin(), bytes, samples.size() / 2);
      for (const Image<Rgba8>* sample : samples) {
        const auto* in =
            reinterpret_cast<const std::uint8_t*>(&sample->at(moving.from_rect.x + x, from_y));
        for (int i = 0; i < bytes; ++i) sums[i] += in[i];
      }
      auto* out = reinterpret_cast<std::uint8_t*>(&to.at(moving.to_rect.x + x, y));
      for (int i = 0; i < bytes; ++i) out[i] = static_cast<std::uint8_t>(sums[i] >> shift);
    }
  });
}

}  // namespace

bool MovesWholeRows(const Moving& moving) {
  const bool takes_first =
      moving.mode == ResolveMode::kAny || moving.mode == ResolveMode::kSampleZero;
  return !moving.mirror_x && moving.from_rect.width == moving.to_rect.width &&
         !moving.to_rect.empty() &&
         (moving.to.plane == Plane::kColor ? std::has_single_bit(moving.from.size()) : takes_first);
}

void MoveRows(const Moving& moving, SurfaceStore& surfaces) {
  const Texels& first = surfaces.TexelsOf(moving.from.front());
  Texels& to = surfaces.TexelsOf(moving.to);
  switch (moving.to.plane) {
    case Plane::kColor: AverageColors(moving, surfaces, to.color); break;
    case Plane::kDepth: CopyFirstSample(moving, first.depth, to.depth); break;
    case Plane::kStencil: CopyFirstSample(moving, first.stencil, to.stencil); break;
  }
}

}  // namespace gnomon
