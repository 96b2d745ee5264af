// A capture of a Vulkan or Direct3D run, by the tools that those drivers' maintainers use.
#pragma once

#include <string>
#include <vector>

#include "conformance/run/device/open_device.h"
#include "conformance/tools/triage/reduction.h"

namespace gnomon {

struct ReproTrace {
  std::string file{};  // Empty if there is none.
  std::string bytes{};
  std::string note{};  // What it holds, or why there is none.
};

std::vector<std::string> TraceFiles();

// Runs the frame in a new driver process under the tool. All is empty for a device of another API.
// `device` is `opened`.
ReproTrace RecordTrace(const Reduction& reduction, const OpenedDevice& opened,
                       DeviceUnderTest device);

}  // namespace gnomon
