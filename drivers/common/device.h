// What DriverMain, in driver_main.h, serves. For a graphics API, replayer.h implements it.
//
// A process opens one Device. For each request it loads the frame, executes the commands in order
// and destroys the Replay. A function that fails throws; the message becomes the error reply.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>

#include "drivers/protocol/messages.h"
#include "reference/frame/captures.h"
#include "reference/frame/frame.h"

namespace gnomon {

// What was asked for does not exist here, through no fault of a device: a device of that number, or
// something that a frame needs and no capability names. A case then gets `unsupported`.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A stopwatch on the device's own clock.
class TimerQuery {
 public:
  virtual ~TimerQuery() = default;

  virtual void Start() = 0;

  // Waits for the work since Start. None if the clock changed its rate meanwhile.
  virtual std::optional<double> StopSeconds() = 0;
};

// A frame on a device, with its buffers and textures uploaded. It starts with State{}, and with
// kInitialContents in the target.
class Replay {
 public:
  virtual ~Replay() = default;

  // Any command but a Capture. Its work may still be under way on return.
  virtual void Execute(const Command& command) = 0;

  // Reads stencil by the API's own call if the capture is direct, and else in a way that works.
  virtual CapturedPlanes Read(const Capture& capture) = 0;

  // Returns when all work so far is done.
  virtual void Finish() = 0;

  // Goes back to the start, but keeps compiled shaders.
  virtual void Rewind() = 0;

  // Null if the API has none. It is destroyed before the replay, and sees no ResetDevice.
  virtual std::unique_ptr<TimerQuery> NewTimerQuery() { return nullptr; }
};

class Device {
 public:
  virtual ~Device() = default;

  virtual DeviceInfo Describe() const = 0;

  // The frame is valid, the device supports it, and it outlives the replay. Nothing of an earlier
  // frame may show in this one.
  virtual std::unique_ptr<Replay> Load(const Frame& frame) = 0;

  virtual Recording Record(const RecordRequest& /*request*/) {
    throw Unsupported("the driver does not record its calls");
  }
};

}  // namespace gnomon
