// What a device makes of one frame.
#pragma once

#include <string>
#include <vector>

#include "conformance/run/runner.h"

namespace gnomon {

struct Outcome {
  Verdict verdict = Verdict::kPass;  // As `run` gives it.
  std::string detail{};              // One line; empty for a pass.
  std::string log{};                 // What the driver printed.
  // The rest is empty or false unless the driver answered.
  Captures actual{};
  Captures expected{};              // The oracle's, if there are findings.
  std::vector<Finding> findings{};  // Those that fail come before those that only warn.
  bool oracle_warns = false;        // The oracle's own captures are marginal too.

  bool ShowsProblem() const { return IsDeviceFailure(verdict) || verdict == Verdict::kWarn; }
  // A crash, a timeout or an error of the API.
  bool DriverFailed() const { return IsDeviceFailure(verdict) && findings.empty(); }
};

// The frame is valid.
Outcome Try(const Frame& frame, const DeviceUnderTest& device);

// Whether `other` goes wrong as `first` does: with the same verdict, and in the same plane or with
// the same words from the driver.
bool FailsAlike(const Outcome& first, const Outcome& other);

}  // namespace gnomon
