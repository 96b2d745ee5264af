#pragma once

#include <chrono>
#include <functional>

#include "drivers/common/device.h"
#include "drivers/protocol/messages.h"

namespace gnomon {

// The frame is valid. These throw if the device does not support it or reports an error; the
// message names the command.
// `before` hears of each command before the device does.
Captures RunFrame(Device& device, const Frame& frame,
                  const std::function<void(const Command&)>& before = {});

using Clock = std::function<std::chrono::steady_clock::time_point()>;

// Runs the frame once to compile its shaders, then `iterations` times by the clock. A span lasts
// until the device has finished it. Captures are skipped, the clock stops for uploads, and commands
// before the first Marker are in the span "". A Marker within a pass is passed over.
Timings TimeFrame(Device& device, const Frame& frame, int iterations,
                  const Clock& now = std::chrono::steady_clock::now);

}  // namespace gnomon
