// The one case that `frame`, `explain` and `reduce` work on.
#pragma once

#include <optional>
#include <string>

#include "conformance/tools/cli/grammar.h"
#include "conformance/tools/triage/outcome.h"

namespace gnomon {

struct Subject {
  std::string name{};
  Frame frame{};
  bool tests_cracks = false;

  // Shrinking and probing treat a crack as the warning that it is in any other frame.
  Verdict VerdictOf(const Outcome& outcome) const {
    return tests_cracks && outcome.verdict == Verdict::kWarn ? Verdict::kFail : outcome.verdict;
  }
};

Option SubjectOption(std::string& name);

// Throws InputError.
Subject LoadSubject(const std::string& name);

// Runs the whole frame, and throws InputError if the suite is at fault. If the device does not
// support the frame, says so and gives none.
std::optional<Outcome> FirstOutcome(const Subject& subject, const DeviceUnderTest& device);

}  // namespace gnomon
