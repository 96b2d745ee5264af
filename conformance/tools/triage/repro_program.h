// A C program that shows an OpenGL bug without gnomon.
#pragma once

#include <string>

#include "conformance/run/device/identity.h"
#include "conformance/run/device/open_device.h"
#include "conformance/tools/triage/reduction.h"

namespace gnomon {

inline constexpr const char* kProgramFile = "repro.c";

struct ReproProgram {
  std::string source{};       // Empty if there is none.
  std::string excerpt{};      // The calls of the frame's commands.
  std::string note{};         // What is known of it, or why there is none.
  Environment environment{};  // Makes EGL take the device, where a variable can.
};

// Has the driver record the frame. If the driver is gnomon's own and there is a C compiler, it also
// builds and runs the program. All is empty for a device of another API. `device` is `opened`.
ReproProgram RecordProgram(const Reduction& reduction, const OpenedDevice& opened,
                           const DeviceUnderTest& device);

}  // namespace gnomon
