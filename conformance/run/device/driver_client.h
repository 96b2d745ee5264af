#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "drivers/protocol/messages.h"
#include "reference/frame/captures.h"
#include "reference/frame/frame.h"

namespace gnomon {

// How to start a driver.
struct DriverLaunch {
  std::string name{};  // Such as "osmesa:softpipe".
  std::vector<std::string> command{};
  std::map<std::string, std::string> environment{};  // Set only where the user has not set them.
};

// The driver did not start, or found no usable device. The message is the reason.
class DeviceUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The driver has no device of the name or number that it was given.
class NoSuchDevice : public DeviceUnavailable {
 public:
  using DeviceUnavailable::DeviceUnavailable;
};

struct DriverFailure {
  enum class Kind : std::uint8_t {
    kError,        // The driver reported an error of its API.
    kUnsupported,  // It found only in trying that the device lacks something.
    kCrash,        // It died, or answered with something other than what was asked for.
    kTimeout,      // It did not answer in time, and was killed.
  };
  Kind kind = Kind::kError;
  std::string message{};
};

struct DriverReply {
  std::optional<DriverFailure> failure{};
  Captures captures{};                 // Checked to have the names, planes and size asked for.
  std::vector<SpanSeconds> timings{};  // From Time, one for each iteration.
  Recording recording{};               // From Record.
  std::string log{};                   // What the process printed meanwhile.
  std::uint64_t process = 0;           // From 1. No other process of any client has this number.
};

// Has the device draw a frame that was posted, and waits for its reply.
using PendingReply = std::function<DriverReply()>;

// A driver process. After an error, a crash or a timeout, the next request starts a new one.
class DriverClient {
 public:
  // Starts the driver and asks it to describe its device. Throws DeviceUnavailable.
  DriverClient(DriverLaunch launch, std::chrono::milliseconds timeout);
  ~DriverClient();

  const DeviceInfo& info() const;

  // The frame is valid, and the device supports it.
  DriverReply Run(const Frame& frame);
  DriverReply Time(const Frame& frame, int iterations);
  DriverReply Record(RecordRequest request);

  // Encodes the frame, which is then sent while the device draws the one that was posted before.
  // Only this may be called during another call. The results are called once each, in order, or
  // dropped; the frame lives until then.
  PendingReply Post(const Frame& frame);

  // Ends the process, and returns what it printed as it ended.
  std::string Stop();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace gnomon
