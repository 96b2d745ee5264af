#pragma once

#include <memory>

#include "drivers/common/device.h"
#include "drivers/d3d11/adapter.h"

namespace gnomon::d3d11 {

// The frame gets a Direct3D device of its own. The adapter must outlive the replay.
std::unique_ptr<Replay> LoadFrame(const Adapter& adapter, const Frame& frame,
                                  const DeviceProfile& profile);

}  // namespace gnomon::d3d11
