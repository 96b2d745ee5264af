// A frame may discard contents, after which a device may hold anything there.
#pragma once

#include "reference/frame/capabilities.h"
#include "reference/frame/frame.h"

namespace gnomon {

// It loads and stores all, and presents no window. That is invalid where depth or stencil with
// implicit samples must be discarded, though the judge can still follow it.
Frame WithoutDiscards(Frame frame);

// Whether what was discarded leaves any captured pixel of a valid frame more freedom.
bool RestsOnDiscards(const Frame& frame, const DeviceProfile& profile);

}  // namespace gnomon
