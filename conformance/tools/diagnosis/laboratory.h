// The device, for experiments that threads may make at once and that must end in time.
#pragma once

#include <chrono>
#include <exception>
#include <mutex>

#include "conformance/os/interruption.h"
#include "conformance/tools/triage/outcome.h"

namespace gnomon {

class OutOfTime : public std::exception {};

class Laboratory {
 public:
  using Clock = std::chrono::steady_clock;

  Laboratory(DeviceUnderTest device, double seconds)
      : device_(std::move(device)),
        end_(Clock::now() +
             std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds))) {
    device_.replay = [this, replay = device_.replay](const Frame& frame) {
      std::unique_lock lock(mutex_, std::defer_lock);
      if (!device_.concurrent) lock.lock();
      Check();
      return replay(frame);
    };
  }

  // Its replays throw as Check does.
  const DeviceUnderTest& device() const { return device_; }
  const DeviceProfile& profile() const { return device_.profile; }

  // Throws Interrupted or OutOfTime.
  void Check() const {
    ThrowIfInterrupted();
    if (Clock::now() > end_) throw OutOfTime();
  }

 private:
  DeviceUnderTest device_;
  Clock::time_point end_;
  std::mutex mutex_;
};

}  // namespace gnomon
