// Says why a run failed: which faults make the device's wrong captures permitted.
#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "conformance/cases/case.h"
#include "conformance/cases/faults/fault.h"
#include "conformance/cases/faults/mutants.h"
#include "reference/frame/capabilities.h"
#include "reference/frame/captures.h"

namespace gnomon {

// What is known of each case of a run before any fault is tried.

// A case that the device ran.
struct Observed {
  const Case* source = nullptr;
  bool failed = false;
  Captures captures{};  // Of a failure. Without them no fault can be fitted to it.
};

struct Surveyed {
  std::size_t index = 0;  // In the run.
  const Observed* observed = nullptr;
  std::size_t cost = 0;  // Of judging it once, in about a pixel's time.
  std::size_t commands = 0;
  Exposure exposure{Frame{}};
  std::set<std::string> traits{};  // What its draws and other commands use, beyond the defaults.

  const std::string& name() const { return observed->source->name; }
};

// The cheapest first.
std::vector<Surveyed> Survey(std::span<const Observed> run);

// Finds the faults that fit a whole run.

// A fault fits if the device's captures of some failing case are permitted under it, and nothing
// in the run contradicts it: at no pixel of any case was the device right where the fault would
// have made it wrong.
struct Fit {
  Fault fault{};
  std::set<std::size_t> reproduces{};  // Places in the run.
};

struct Fitting {
  // Most reproduced first, and listed faults before generated ones. None reproduces only a part of
  // what another does.
  std::vector<Fit> fits{};
  std::set<std::size_t> searched{};  // The failures on which every likely fault was tried.
};

Fitting FitFaults(std::span<const Surveyed> survey, const DeviceProfile& profile);

// Sentences, the best supported first.
struct Diagnosis {
  std::vector<std::string> of_run{};
  std::vector<std::vector<std::string>> of_case{};  // For each Observed; none if it passed.
};

// Throws Interrupted.
Diagnosis Diagnose(std::span<const Observed> run, const DeviceProfile& profile);

}  // namespace gnomon
