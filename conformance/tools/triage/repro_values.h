// The judge's permitted values for a reduced frame, in the form that a driver can check alone.
#pragma once

#include <cstddef>
#include <vector>

#include "conformance/tools/triage/outcome.h"
#include "drivers/protocol/expectation.h"

namespace gnomon {

// For both, the outcome is the frame's on a device of that profile, and has a finding. They cover
// the plane of the first finding.

// For devices of the same API, format and sample positions, and with the fewest bits of precision
// under which the device is still wrong. Regions with wrong pixels are the last to be left out.
ExpectedPlane OwnExpectation(const Frame& frame, const DeviceProfile& profile,
                             const Outcome& outcome, std::size_t most_regions);

// That, and then what a device of any API, format and precision may give, for each usual pattern of
// samples.
std::vector<ExpectedPlane> AllExpectations(const Frame& frame, const DeviceProfile& profile,
                                           const Outcome& outcome);

}  // namespace gnomon
