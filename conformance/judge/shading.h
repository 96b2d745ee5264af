// The colours that a fragment may have. Every stage rounds outwards to eight bits, since
// no API promises more precision than the target's.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "conformance/judge/footprint.h"
#include "conformance/judge/ranges.h"
#include "reference/frame/frame.h"
#include "reference/frame/playback.h"

namespace gnomon {

// Holds what the table's Phong shader gives for any colour and varyings within these ranges.
ColorRange PhongBounds(const ColorRange& color, std::span<const Interval> varyings,
                       float shininess);

// Holds each sample at coordinates within these, moved by up to `snap` texels.
ColorRange SampleBounds(const Texture& texture, const Sampler& sampler, const Interval& u,
                        const Interval& v, double snap);

// For triangle `index` of a draw. It is valid as long as the footprint, the fetch and the playback
// are.
class ShadingBounds {
 public:
  ShadingBounds(const Playback& playback, const VertexFetch& fetch, std::size_t index,
                const Footprint& footprint, const Freedoms& freedoms);

  ColorRange At(int x, int y) const { return varies_ ? InterpolatedAt(x, y) : flat_color_; }

 private:
  // A value that is interpolated over the triangle.
  struct Interpolant {
    Linear plane{};
    double error = 0;
  };

  // Four of them, with like members side by side.
  struct Channels {
    std::array<double, 4> per_x{};
    std::array<double, 4> per_y{};
    std::array<double, 4> constant{};
    std::array<double, 4> error{};

    Interpolant operator[](int c) const { return {{per_x[c], per_y[c], constant[c]}, error[c]}; }
    void Set(int c, const Interpolant& each) {
      per_x[c] = each.plane.per_x;
      per_y[c] = each.plane.per_y;
      constant[c] = each.plane.constant;
      error[c] = each.error;
    }
  };

  ColorRange InterpolatedAt(int x, int y) const;
  Interpolant InterpolantOf(const std::array<double, 3>& corners) const;

  const Playback* playback_;
  const ShaderCall* phong_ = nullptr;
  const Footprint* footprint_;
  double texel_snap_;
  Rounding rounding_;
  bool varies_;
  ColorRange flat_color_;
  Channels color_{};
  std::array<Interpolant, 4> coordinates_{};
  std::vector<Interpolant> varyings_;
};

}  // namespace gnomon
