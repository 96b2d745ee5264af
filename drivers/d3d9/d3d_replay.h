#pragma once

#include <memory>

#include "drivers/common/device.h"
#include "drivers/d3d9/adapter.h"

namespace gnomon::d3d9 {

// Replays the frame on a new device of its own. The adapter must outlive the replay.
std::unique_ptr<Replay> LoadFrame(const Adapter& adapter, const Frame& frame);

}  // namespace gnomon::d3d9
