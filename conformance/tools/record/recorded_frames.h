// Makes Frames of what was recorded in a program.
#pragma once

#include <optional>

#include "drivers/preload/recorded_frame.h"
#include "reference/frame/frame.h"

namespace gnomon {

// For any device. Each draw has a flat colour, and the last capture has the picture.
Frame FrameToReplay(const preload::RecordedFrame& recorded);

// As the program's own device drew it: with one capture for each readout, resolved if need be.
Frame FrameAsRead(const preload::RecordedFrame& recorded);

// With each quad split the other way, and no readouts. None if there is no quad. A device
// may split one for transform feedback otherwise than it does for drawing.
std::optional<preload::RecordedFrame> WithOtherDiagonals(const preload::RecordedFrame& recorded);

}  // namespace gnomon
