// What a device makes of one frame.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "conformance/run/assessment.h"
#include "conformance/run/runner.h"

namespace gnomon {

// Unless the driver answered, it has only the verdict, the detail and the log.
struct Outcome : Assessment {
  std::string log{};  // What the driver printed.
  Captures actual{};

  bool ShowsProblem() const { return IsDeviceFailure(verdict) || verdict == Verdict::kWarn; }
  // A crash, a timeout or an error of the API.
  bool DriverFailed() const { return IsDeviceFailure(verdict) && findings.empty(); }
};

// The frame is valid.
DriverReply Replay(const Frame& frame, const DeviceUnderTest& device);
Outcome Try(const Frame& frame, const DeviceUnderTest& device);

enum class Likeness : std::uint8_t { kSamePlane, kAnyPlane };

// Whether `other` goes wrong as `first` does: with the same verdict, and in the same plane or with
// the same words from the driver. It must also still pass once the device is mended.
bool FailsAlike(const Outcome& first, const Outcome& other,
                Likeness likeness = Likeness::kSamePlane);

}  // namespace gnomon
