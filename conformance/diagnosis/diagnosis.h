// Says why a run failed: which faults make the device's wrong captures permitted.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "conformance/cases/catalogue.h"
#include "reference/frame/capabilities.h"
#include "reference/frame/captures.h"

namespace gnomon {

// A case that the device ran.
struct Observed {
  const Case* source = nullptr;
  bool failed = false;
  Captures captures{};  // Of a failure. Without them no fault can be fitted to it.
};

// Sentences, the best supported first.
struct Diagnosis {
  std::vector<std::string> of_run{};
  std::vector<std::vector<std::string>> of_case{};  // For each Observed; none if it passed.
};

Diagnosis Diagnose(std::span<const Observed> run, const DeviceProfile& profile);

}  // namespace gnomon
