// All that the judge allows a device. api_rules.cc cites the rule behind each number.
#pragma once

#include "conformance/judge/ranges.h"
#include "reference/frame/api_rules.h"
#include "reference/frame/capabilities.h"

namespace gnomon {

// Half a float's last place, relative to its size.
inline constexpr double kRoundoff = 0x1p-24;

// With more, a float could not hold every grid point of the largest target.
inline constexpr int kMostSubpixelBitsJudged = 8;

// An API's rules, worked out for one device and what is bound.
struct Freedoms {
  ApiRules api;
  DepthFormat format = DepthFormat::kD24S8;
  DepthStorage storage{};
  double grid = 0;        // The sub-pixel step; a vertex exactly on the grid cannot move.
  double snap = 0;        // How far any other may, in pixels along each axis.
  double texel_snap = 0;  // How far a texture coordinate may move, in texels.
  Rounding rounding = Rounding::kEitherNeighbour;
  Interval bias_step{};                  // One unit of constant depth bias, unless
  bool bias_step_follows_depth = false;  // that is the last place of the deepest corner.
  int bias_steps_lost = 0;               // So many steps need not part a triangle from itself.
  double shading_reach = 0;  // How far from the centre a pixel may be shaded, along each axis.
};

Freedoms FreedomsOf(const DeviceProfile& profile, const Target& target);

}  // namespace gnomon
