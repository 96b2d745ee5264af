// A driver's --replay.
#pragma once

#include "drivers/common/device.h"
#include "drivers/protocol/frame_file.h"

namespace gnomon {

// Runs the file's frame and prints what came of it. False if a pixel is not what the file expects.
// Throws Unsupported if the run can prove nothing.
bool ReplayAlone(const FrameFile& file, Device& device);

}  // namespace gnomon
