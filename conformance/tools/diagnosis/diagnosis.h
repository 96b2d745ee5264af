// Says why a run failed, by experiments on the device. It reduces one failure, finds the trigger
// and the effect, sees which other failures that accounts for, and goes on with the rest.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "conformance/cases/case.h"
#include "conformance/run/runner.h"
#include "conformance/tools/report/bug.h"

namespace gnomon {

struct Failure {
  Case source{};
  bool driver_failed = false;  // It gave no captures.
};

struct Diagnosis {
  std::vector<Bug> bugs{};        // The first of each one's cases is the one that was reduced.
  std::vector<Frame> smallest{};  // For each bug.
  std::map<std::string, std::string> remarks{};  // By the name of a failure that has no bug.
  std::string cut_short{};                       // A sentence, if some failures were not examined.
};

// The device has failed these cases, and hung on none. An interruption or the end of the time
// keeps what has been found.
Diagnosis Diagnose(std::span<const Failure> failures, const DeviceUnderTest& device,
                   double seconds);

}  // namespace gnomon
