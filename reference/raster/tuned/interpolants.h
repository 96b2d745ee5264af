// A piece's vertex colours and texture coordinates, ready to be interpolated. Most pieces of a
// light pass are hidden or in shadow, so these are made only when a fragment has passed its tests.
#pragma once

#include <array>
#include <cstdint>

#include "reference/raster/tuned/piece.h"

namespace gnomon {

// What a PieceShader holds for the vertex colour and the textures.
struct Interpolants {
  std::array<EdgeFunction, 3> edges;
  std::array<double, 3> inverse_w;
  CornerAttributes attributes;
};

Interpolants InterpolantsOf(const BandWork& work, int piece);

// The vertex colour's levels, from 0 to 255, in floats and with a bound on their error. Like the
// filter of an exact predicate, it settles nearly every fragment and knows which it leaves in
// doubt.
//
// With u and v the subpixels from the piece's first corner to a pixel's centre, a channel is
//   at_corner + (per_u * u + per_v * v) / (1 + weight_per_u * u + weight_per_v * v).
// That is 256.5 more than the unrounded level, plus half of `doubt` in its last places. So its bits
// above the lowest kFractionBits hold the rounded level, unless those are less than `doubt`.
struct ColorEstimate {
  static constexpr int kFractionBits = 15;  // Of a float from 256 to 512.
  static constexpr float kLevelZero = 256.5F;
  static constexpr std::int32_t kUseless = 1
                                           << kFractionBits;  // As `doubt`; the rest is then unset.

  Float4 at_corner;
  Float4 per_u;
  Float4 per_v;
  float weight_per_u;
  float weight_per_v;
  std::int32_t u_at_origin;  // At the centre of pixel (0, 0).
  std::int32_t v_at_origin;
  std::int32_t doubt;
  bool has_alpha;  // Otherwise alpha is 0 throughout, or is not written.
};

void EstimateColors(const BandWork& work, int piece, ColorEstimate& estimate);

}  // namespace gnomon
