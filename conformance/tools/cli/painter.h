#pragma once

#include <optional>
#include <string>

#include "conformance/tools/cli/open_device.h"

namespace gnomon {

// The oracle, or one driver process for all frames.
class Painter {
 public:
  explicit Painter(const DeviceChoice& choice);

  DeviceProfile Profile() const;

  // A frame with a shader that the device cannot run is drawn by the oracle, and the first such
  // reply's log says so. Throws DeviceUnavailable if the device lacks anything else.
  DriverReply Draw(const Frame& frame);

 private:
  std::optional<OpenedDevice> device_;
  bool fell_back_ = false;
};

}  // namespace gnomon
