// All that the judge allows a device, by API. docs/judge.md cites the rule behind each number.
#pragma once

#include "conformance/judge/ranges.h"
#include "reference/frame/capabilities.h"

namespace gnomon {

// Half a float's last place, relative to its size.
inline constexpr double kRoundoff = 0x1p-24;

// With more, a float could not hold every grid point of the largest target.
inline constexpr int kMostSubpixelBitsJudged = 8;

struct Freedoms {
  double grid = 0;             // The sub-pixel step; a vertex exactly on the grid cannot move.
  double snap = 0;             // How far any other may, in pixels along each axis.
  bool top_left_ties = false;  // Otherwise a centre on an edge goes to either side.
  double texel_snap = 0;       // How far a texture coordinate may move, in texels.
  Rounding rounding = Rounding::kEitherNeighbour;
  Interval bias_step{};                  // One unit of constant depth bias, unless
  bool bias_step_follows_depth = false;  // that is the last place of the deepest corner.
  int bias_steps_lost = 0;               // So many steps need not part a triangle from itself.
  bool slope_may_be_length = false;      // Of the gradient, in place of its larger component.
  bool clamps_biased_corners = false;    // To 0 and 1, in place of clamping each fragment.
  bool always_clamps_to_range = false;   // Otherwise only under depth clamp.
  bool loses_depth_biased_out_of_range = false;  // Unless depth clamp is on.
  DepthFormat format = DepthFormat::kD24S8;
};

Freedoms FreedomsOf(const DeviceProfile& profile, const Target& target);

}  // namespace gnomon
