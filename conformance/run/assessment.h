// From a device's captures to their verdict, for every command that gives one.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "conformance/judge/finding.h"
#include "conformance/judge/margins.h"
#include "conformance/judge/permitted_planes.h"
#include "conformance/run/result.h"
#include "reference/frame/capabilities.h"

namespace gnomon {

// A pass is worth something only where a device that drew no shadow, or nothing but shadow, would
// have failed.

// Counts of one stencil capture's pixels. One is undecided if both shadow and light are permitted.
struct ShadowCensus {
  std::size_t capture = 0;
  std::string name{};
  std::size_t pixels = 0;
  std::size_t shadow = 0;  // On the oracle.
  std::size_t undecided_shadow = 0;
  PixelMask undecided{};
};

// None unless most of the shadow, or most of the picture, is undecided. Otherwise one line that
// says why, and what to change.
std::optional<std::string> WhyUnjudged(const Frame& frame, const DeviceProfile& profile,
                                       std::span<const ShadowCensus> censuses);

// The same for any frame. Shadow is a stencil value other than the clears alone would leave, and
// the findings' marginal pixels are undecided too. A frame without shadow must bound its depth
// instead. `oracle` is called only if its captures matter.
std::optional<std::string> WhyUnjudged(const Frame& frame, const DeviceProfile& profile,
                                       const std::vector<PermittedPlanes>& permitted,
                                       std::span<const Finding> findings,
                                       const std::function<const Captures&()>& oracle);

struct Assessment {
  Verdict verdict = Verdict::kPass;
  std::string detail{};  // One line; empty for a pass.
  double free_pixel_share = 0;
  bool judgeable = true;               // Otherwise only a failure is evidence: see blind_spots.cc.
  std::vector<Finding> findings{};     // Those that fail come before those that only warn.
  std::vector<Mismatch> mismatches{};  // One for each finding.
  Captures expected{};                 // The oracle's, if there are findings.
  bool oracle_warns = false;           // Known only if there are findings.
  // For each capture, if there are findings.
  std::vector<PermittedPlanes> permitted{};
};

// The arguments are as for Judge. `tests_cracks` is the case's.
Assessment Assess(const Frame& frame, const DeviceProfile& profile, const Captures& captures,
                  bool tests_cracks = false);

std::vector<Mismatch> MismatchesOf(std::span<const Finding> findings, const Captures& captures);

}  // namespace gnomon
