// Says why a run failed: which faults make the device's wrong captures permitted.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "conformance/tools/diagnosis/survey.h"
#include "reference/frame/capabilities.h"

namespace gnomon {

// Sentences, the best supported first.
struct Diagnosis {
  std::vector<std::string> of_run{};
  std::vector<std::vector<std::string>> of_case{};  // For each Observed; none if it passed.
};

// Throws Interrupted.
Diagnosis Diagnose(std::span<const Observed> run, const DeviceProfile& profile);

}  // namespace gnomon
