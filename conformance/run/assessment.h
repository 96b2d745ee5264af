// From a device's captures to their verdict, for every command that gives one.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "conformance/judge/finding.h"
#include "conformance/run/result.h"
#include "reference/frame/capabilities.h"

namespace gnomon {

struct Assessment {
  Verdict verdict = Verdict::kPass;
  std::string detail{};  // One line; empty for a pass.
  double free_pixel_share = 0;
  bool judgeable = true;               // Otherwise only a failure is evidence: see blind_spots.h.
  std::vector<Finding> findings{};     // Those that fail come before those that only warn.
  std::vector<Mismatch> mismatches{};  // One for each finding.
  Captures expected{};                 // The oracle's, if there are findings.
  bool oracle_warns = false;           // Known only if there are findings.
};

// The arguments are as for Judge. `tests_cracks` is the case's.
Assessment Assess(const Frame& frame, const DeviceProfile& profile, const Captures& captures,
                  bool tests_cracks = false);

std::vector<Mismatch> MismatchesOf(std::span<const Finding> findings, const Captures& captures);

}  // namespace gnomon
