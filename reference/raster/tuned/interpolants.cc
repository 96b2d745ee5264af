#include "reference/raster/tuned/interpolants.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace gnomon {
namespace {

std::size_t VertexOf(const Pipeline& pipeline, const PieceCorners& corners, std::size_t corner) {
  return pipeline.fetch.VertexAt(3 * std::size_t{corners.triangle} + corner);
}

std::array<Float4, 3> ColorsOf(const BandWork& work, const PieceCorners& corners) {
  std::array<Float4, 3> colors;
  for (std::size_t corner = 0; corner < 3; ++corner) {
    if (corners.mixed == PieceCorners::kUnmixed) {
      const auto given = work.pipeline->fetch.ColorOf(VertexOf(*work.pipeline, corners, corner));
      std::memcpy(colors[corner].data(), given.data(), sizeof(Float4));
    } else {
      std::transform(work.mixed[corners.mixed][corner].begin(),
                     work.mixed[corners.mixed][corner].begin() + 4, colors[corner].begin(),
                     [](double channel) { return static_cast<float>(channel); });
    }
  }
  return colors;
}

// The other two corners, in subpixels from the first.
struct Sides {
  explicit Sides(const PieceCorners& corners)
      : x1(corners.x[1] - corners.x[0]),
        y1(corners.y[1] - corners.y[0]),
        x2(corners.x[2] - corners.x[0]),
        y2(corners.y[2] - corners.y[0]) {}

  double x1;
  double y1;
  double x2;
  double y2;
};

// How far a float estimate may lie from the true level, for corners whose levels differ from the
// first one's by at most `spread`. `per_weight` is 1 / (the doubled area * the first corner's 1/w).
//
// The terms of the numerator add up to at most 2 * spread * shape * ratio denominators, and each is
// rounded 6 times. The denominator's add up to at most 3 * shape * ratio, and are rounded 4 times;
// the division and the product add 2 more. The quotient is at most spread * (1 + 4 * beyond *
// ratio). That makes 26 roundings of the product below, and 32 leave room for the plain path's own.
double ErrorBound(const Pipeline& pipeline, const PieceCorners& corners, const Sides& sides,
                  double per_weight, double spread) {
  const auto& [w0, w1, w2] = corners.inverse_w;
  const double per_area = std::abs(per_weight * w0);
  const double across = std::max(std::abs(sides.x1), std::abs(sides.x2));
  const double down = std::max(std::abs(sides.y1), std::abs(sides.y2));
  const double greatest = std::max({w0, w1, w2});
  double least = std::min({w0, w1, w2});
  double shape = 2 * across * down * per_area;
  double beyond = 0;  // How far a centre's barycentric coordinates can be from its sample's.
  if (pipeline.samples > 1) {
    beyond = (std::abs(SubpixelsToSample(pipeline, 0)) * down +
              std::abs(SubpixelsToSample(pipeline, 1)) * across) *
             per_area;
    shape += beyond;
    least -= 2 * beyond * (greatest - least);
    if (least <= 0) return HUGE_VAL;  // A centre may lie beyond the horizon.
  }
  const double ratio = greatest / least;
  // The 8 covers the narrowing of a clipped piece's colours. It also keeps the denominator's own
  // error small, even if the corners are of one colour.
  return 32 * 0x1p-24 * (spread + 8) * shape * ratio * (1 + 4 * beyond * ratio);
}

}  // namespace

// Unclipped, each corner has the attributes of one vertex, which PieceShader weights by 1.
Interpolants InterpolantsOf(const BandWork& work, int piece) {
  const PieceCorners& corners = work.corners[piece];
  const auto window = [&](std::size_t i) { return WindowVertex{corners.x[i], corners.y[i]}; };
  const auto attributes = [&](std::size_t corner) {
    if (corners.mixed != PieceCorners::kUnmixed) return work.mixed[corners.mixed][corner];
    const auto [r, g, b, a, u0, v0, u1, v1] =
        work.pipeline->fetch.AttributesOf(VertexOf(*work.pipeline, corners, corner));
    return std::array<double, 8>{r, g, b, a, u0, v0, u1, v1};
  };
  return {.edges = EdgesOf({window(0), window(1), window(2)}),
          .inverse_w = corners.inverse_w,
          .attributes = {attributes(0), attributes(1), attributes(2)}};
}

void EstimateColors(const BandWork& work, int piece, ColorEstimate& estimate) {
  const Pipeline& pipeline = *work.pipeline;
  const PieceCorners& corners = work.corners[piece];
  const auto [first, second, third] = ColorsOf(work, corners);
  Float4 spreads{};
  for (int c = 0; c < 4; ++c) {
    spreads[c] = std::max(std::abs(second[c] - first[c]), std::abs(third[c] - first[c]));
  }
  const float spread = std::max({spreads[0], spreads[1], spreads[2], spreads[3]});

  const Sides sides(corners);
  const auto& [w0, w1, w2] = corners.inverse_w;
  const double per_weight = 1 / ((sides.x1 * sides.y2 - sides.x2 * sides.y1) * w0);
  const double error = ErrorBound(pipeline, corners, sides, per_weight, 255 * spread);
  estimate.doubt = ColorEstimate::kUseless;
  if (!(error < 0.125)) return;

  // In last places: 1 rounds the bound up, and 2 cover the sums here and in the kernel.
  constexpr int kPlaces = 1 << ColorEstimate::kFractionBits;
  const int margin = static_cast<int>(error * kPlaces) + 3;
  const float level_zero = ColorEstimate::kLevelZero + static_cast<float>(margin) / kPlaces;
  const auto term = [&](double w, double side) {
    return static_cast<float>(255 * per_weight * w * side);
  };
  const std::array terms{term(w1, sides.y2), term(w2, sides.y1), term(w2, sides.x1),
                         term(w1, sides.x2)};
  for (int c = 0; c < 4; ++c) {
    const float to_second = second[c] - first[c];
    const float to_third = third[c] - first[c];
    estimate.at_corner[c] = level_zero + 255 * first[c];
    estimate.per_u[c] = to_second * terms[0] - to_third * terms[1];
    estimate.per_v[c] = to_third * terms[2] - to_second * terms[3];
  }
  estimate.weight_per_u =
      static_cast<float>(((w1 - w0) * sides.y2 - (w2 - w0) * sides.y1) * per_weight);
  estimate.weight_per_v =
      static_cast<float>(((w2 - w0) * sides.x1 - (w1 - w0) * sides.x2) * per_weight);
  estimate.u_at_origin = kSubpixels / 2 - corners.x[0] - SubpixelsToSample(pipeline, 0);
  estimate.v_at_origin = kSubpixels / 2 - corners.y[0] - SubpixelsToSample(pipeline, 1);
  estimate.doubt = 2 * margin;
  estimate.has_alpha = first[3] + spreads[3] > 0 && Writes(pipeline.state.color_mask, 3);
}

}  // namespace gnomon
