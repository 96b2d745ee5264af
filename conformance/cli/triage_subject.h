// What `explain` and `reduce` start with.
#pragma once

#include <optional>
#include <string>

#include "conformance/cli/triage_commands.h"
#include "conformance/faults/fault.h"
#include "conformance/triage/outcome.h"

namespace gnomon {

struct Subject {
  std::string name{};
  Frame frame{};
  Fault fault{};

  // The fault's name and description; empty without one.
  std::string Injected() const;
  // Valid while the device keeps its client.
  DeviceUnderTest On(const OpenedDevice& device) const;
};

// Throws InputError.
Subject LoadSubject(const SubjectOptions& options);

// Runs the whole frame, and throws InputError if the suite is at fault. If the device does not
// support the frame, says so and gives none.
std::optional<Outcome> FirstOutcome(const Subject& subject, const DeviceUnderTest& device);

}  // namespace gnomon
