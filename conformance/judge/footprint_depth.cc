// The depths that a triangle may have at a pixel, and how far its planes may be off.
#include "conformance/judge/footprint.h"

namespace gnomon {

// A device may add the bias to a plane in float32. Where the plane's terms are far larger than the
// depth that the bias's step belongs to, their rounding is larger than the step: it
// is u times the terms, and a step is at most 2u times its depth.
bool Footprint::IsSteep() const {
  // A piece's plane may be anchored anywhere in the viewport.
  const double width = clipped_ ? rules_->viewport.width : outline_.xs.hi - outline_.xs.lo;
  const double height = clipped_ ? rules_->viewport.height : outline_.ys.hi - outline_.ys.lo;
  const double terms =
      std::abs(planes_.depth.per_x) * width + std::abs(planes_.depth.per_y) * height;
  return terms > 2 * (freedoms_->bias_step_follows_depth ? std::max(0.0, corners_.depths.lo) : 1);
}

template <class Size>
[[gnu::always_inline]] inline Footprint::Sensitivity Footprint::SensitivityBy(
    const Size& size) const {
  Sensitivity sensitivity{.inverse_w = size(planes_.inverse_w) +
                                       movement_.reach * planes_.inverse_w.Slope()};
  if (corners_.behind_eye) {
    sensitivity.edges = {size(edges_[0].line), size(edges_[1].line), size(edges_[2].line)};
  }
  return sensitivity;
}

[[gnu::always_inline]] inline Footprint::Sensitivity Footprint::SensitivityAt(double x,
                                                                              double y) const {
  return SensitivityBy([&](const Linear& line) { return std::abs(line.At(x + 0.5, y + 0.5)); });
}

// A device may set its planes up from the snapped corners before clipping. With one behind the eye
// the pixel lies outside their triangle, and their moves are magnified.
[[gnu::always_inline]] inline double Footprint::ReachOf(const Sensitivity& sensitivity) const {
  if (planes_.inverse_area == 0) return kInfinity;
  double leverage = 1;
  if (corners_.behind_eye) {
    double weights = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      weights += std::abs(corners_.at[i].w) * planes_.inverse_area * sensitivity.edges[i];
    }
    leverage = planes_.drift < 1 ? std::max(1.0, weights / (1 - planes_.drift)) : kInfinity;
  }
  return movement_.snap * leverage + corners_.error_xy * sensitivity.inverse_w;
}

Footprint::Shaded Footprint::ShadedAt(int x, int y) const {
  const double column = x - offset_.x;
  const double row = y - offset_.y;
  return {column + 0.5, row + 0.5, ReachOf(SensitivityAt(column, row)) + freedoms_->shading_reach};
}

[[gnu::always_inline]] inline double Footprint::DepthErrorOf(const Sensitivity& sensitivity) const {
  const double reach = ReachOf(sensitivity);
  if (reach == kInfinity) return kAnyDepth.hi;
  return reach * planes_.depth.Slope() + corners_.error_z * sensitivity.inverse_w +
         conditioning_.depth_error;
}

// A float's step is the last place of the primitive's deepest corner. A clipper's piece is at least
// as deep as the pixel, whose depth is `window`, and at most as deep as the whole triangle. Under
// depth clamp that may be far beyond 1, and anything if a corner is behind the eye.
Interval Footprint::BiasStep(const Interval& window) const {
  if (!freedoms_->bias_step_follows_depth) return freedoms_->bias_step;
  const DepthState& state = rules_->state.depth;
  const auto in_window = [&](double z) {
    return state.range_min + (state.range_max - state.range_min) * z;
  };
  const auto last_place = [](double depth) {
    return std::ldexp(1.0, std::ilogb(std::max(depth, kLeastNormal)) - 23);
  };
  const double nearest = in_window(corners_.depths.lo);
  const double deepest = in_window(corners_.depths.hi);
  const double largest = std::max(std::abs(nearest), std::abs(deepest));
  const double error = (1 + largest) * (corners_.depth_error + 4 * kRoundoff);
  const double least = clipped_ ? window.lo : deepest - error;
  return {last_place(std::min(least, 1.0)),
          last_place(state.clamp ? largest + error : std::min(largest + error, 1.0))};
}

// The steepest slope is the gradient's length or its larger component (OpenGL 4.6, section 14.6.5).
Interval Footprint::Bias(const Interval& window, double depth_error) const {
  const DepthState& state = rules_->state.depth;
  const auto scaled = [](double factor, const Interval& by) {
    return factor < 0 ? Interval{factor * by.hi, factor * by.lo}
                      : Interval{factor * by.lo, factor * by.hi};
  };
  const Interval constant = scaled(state.bias_constant, BiasStep(window));
  if (state.bias_slope == 0) return constant;
  const double range = state.range_max - state.range_min;
  // A clipper may cut outside the viewport as close to a corner as it likes, and snapping gives the
  // thin piece that this leaves any slope, unless depth is the same all over.
  const bool any_slope = cut_at_sides_ && planes_.depth.Slope() > 0;
  const double doubt = any_slope ? kInfinity : depth_error * conditioning_.slope_leverage;
  const double larger = std::max(std::abs(planes_.depth.per_x), std::abs(planes_.depth.per_y));
  const double length = std::hypot(planes_.depth.per_x, planes_.depth.per_y);
  const double least = range * larger - doubt;
  const double most = range * (freedoms_->api.slope_may_be_length ? length : larger) + doubt;
  const Interval slope = scaled(state.bias_slope, {std::max(0.0, least), most});
  return {constant.lo + slope.lo, constant.hi + slope.hi};
}

// What clamping the biased corners to 0 and 1 may add to any fragment (OpenGL 2.1, section 3.5.5).
Interval Footprint::CornerClamping(const Interval& bias) const {
  if (!freedoms_->api.clamps_biased_corners) return {};
  const DepthState& state = rules_->state.depth;
  const auto window = [&](double z) {
    const double unclipped = state.clamp ? z : std::clamp(z, 0.0, 1.0);
    return state.range_min + (state.range_max - state.range_min) * unclipped;
  };
  return {std::min(0.0, 1 - window(corners_.depths.hi) - bias.hi),
          std::max(0.0, -window(corners_.depths.lo) - bias.lo)};
}

[[gnu::always_inline]] inline DepthEstimate Footprint::InWindow(const Interval& z,
                                                                double error) const {
  const DepthState& state = rules_->state.depth;
  DepthEstimate estimate;
  const double range = state.range_max - state.range_min;
  // Mapping to a range takes up to four operations more, which the whole range makes exact.
  const double window_error = range * error + (1 - range) * 4 * kRoundoff;
  Interval window{state.range_min + range * z.lo - window_error,
                  state.range_min + range * z.hi + window_error};
  const bool biased = state.bias_constant != 0 || state.bias_slope != 0;
  if (biased) {
    const Interval bias = Bias(window, window_error);
    const Interval clamping = CornerClamping(bias);
    window = {window.lo + bias.lo + clamping.lo, window.hi + bias.hi + clamping.hi};
    estimate.may_lose_bias = clamping != Interval{};
  }
  estimate.may_lose_bias |= steep_ || window.lo <= state.range_min || window.hi >= state.range_max;
  estimate.depth = StoredFor(window, biased, *rules_);
  return estimate;
}

[[gnu::always_inline]] inline std::optional<DepthEstimate> Footprint::Estimate(const Interval& z,
                                                                               double error) const {
  const bool cut = at_planes() && !rules_->state.depth.clamp;
  if (cut && (z.hi + error < 0 || z.lo - error > 1)) return std::nullopt;
  DepthEstimate estimate = InWindow(z, error);
  estimate.may_be_clipped = through_eye_ || (cut && (z.lo - error < 0 || z.hi + error > 1));
  return estimate;
}

std::optional<DepthEstimate> Footprint::DepthAt(int x, int y) const {
  const double z = planes_.depth.At(x + 0.5, y + 0.5);
  return Estimate({z, z}, DepthErrorOf(SensitivityAt(x, y)));
}

DepthRange Footprint::UnclippedDepthAt(int x, int y) const {
  const double z = planes_.depth.At(x + 0.5, y + 0.5);
  return InWindow({z, z}, DepthErrorOf(SensitivityAt(x, y))).depth;
}

// A plane has its extremes at the ends of the runs, and each later step is monotonic. Both hold
// with rounding, so the estimate needs no margin.
std::optional<DepthEstimate> Footprint::DepthOver(std::span<const PixelRun> runs) const {
  const auto values_of = [&](const Linear& plane) {
    Interval values{kInfinity, -kInfinity};
    for (const auto& [y, columns] : runs) {
      const double left = plane.At(columns.lo + 0.5, y + 0.5);
      const double right = plane.At(columns.hi + 0.5, y + 0.5);
      values = Hull(values, {std::min(left, right), std::max(left, right)});
    }
    return values;
  };
  const auto greatest_size = [&](const Linear& plane) {
    const Interval values = values_of(plane);
    return std::max(-values.lo, values.hi);
  };
  return Estimate(values_of(planes_.depth), DepthErrorOf(SensitivityBy(greatest_size)));
}

}  // namespace gnomon
