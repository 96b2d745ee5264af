// Edits of a valid frame's target and resources. Each gives a new frame, which the reducer may take
// or leave.
#pragma once

#include "reference/frame/frame.h"

namespace gnomon {

// Without the state that nothing is drawn under, and the buffers and textures that nothing names.
// The oracle's captures stay the same.
Frame Tidied(const Frame& frame);

// With 0 for each element of a buffer that no draw reads. The oracle's captures stay the same.
Frame WithUnreadZeroed(Frame frame);

// The same picture on a target of another size.
Frame Resized(Frame frame, int width, int height);

// The part of the picture inside the window, which is inside the target.
Frame Cropped(Frame frame, const Rect& window);

}  // namespace gnomon
