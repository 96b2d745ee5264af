#pragma once

#include <memory>

#include "drivers/common/device.h"
#include "drivers/gl/context.h"

namespace gnomon::gl {

// Loads the frame into a context of its own, so that a result never depends on the frames before.
std::unique_ptr<Replay> LoadFrame(const ContextFactory& new_context, const Frame& frame,
                                  const DeviceProfile& profile);

}  // namespace gnomon::gl
