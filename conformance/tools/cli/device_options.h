// The options that choose a device, and that put a fault in front of it.
#pragma once

#include <string>

#include "conformance/cases/faults/fault.h"
#include "conformance/run/runner.h"
#include "conformance/tools/cli/grammar.h"
#include "conformance/tools/cli/open_device.h"

namespace gnomon {

Options DeviceOptions(DeviceChoice& choice, const std::string& by_default = "the best device here");

// Without the option, the fault has no rewrite.
Option InjectOption(Fault& fault);

// The fault's name and description; empty without one.
std::string InjectedText(const Fault& fault);

// Valid while the device keeps its client.
DeviceUnderTest UnderTest(const OpenedDevice& device, const Fault& fault);

}  // namespace gnomon
