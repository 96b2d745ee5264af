// Finds the faults that fit a whole run.
#pragma once

#include <set>
#include <span>
#include <vector>

#include "conformance/cases/faults/fault.h"
#include "conformance/tools/diagnosis/survey.h"
#include "reference/frame/capabilities.h"

namespace gnomon {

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

}  // namespace gnomon
