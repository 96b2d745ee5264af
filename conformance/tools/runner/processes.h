#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "conformance/run/device/open_device.h"
#include "conformance/run/runner.h"

namespace gnomon {

// A run's processes of one driver. It outlives what it gives, of which one is used at a time.
class DriverProcesses {
 public:
  // Throws DeviceUnavailable.
  DriverProcesses(OpenedDevice opened, int count);

  // Threads may replay at once, and each gets an idle process.
  DeviceUnderTest AsPool();

  DeviceUnderTest AsFirst() const;

  // One for each process, which is replaced after so many frames.
  std::vector<Lane> Lanes(std::optional<int> most_frames) const;

  // Ends them all. Each starts again with its next frame, and so has a fresh device.
  void Renew() const;

 private:
  DriverReply RunOnIdle(const Frame& frame);

  std::vector<std::unique_ptr<DriverClient>> clients_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<DriverClient*> idle_;
};

}  // namespace gnomon
