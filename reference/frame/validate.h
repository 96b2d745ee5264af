#pragma once

#include "reference/frame/frame.h"

namespace gnomon {

// Throws InputError, naming the command, unless every API defines what the frame does: indices and
// rectangles in range, numbers finite, nothing read after it was discarded. The oracle, the judge
// and the drivers take only frames that have passed.
void Validate(const Frame& frame);

}  // namespace gnomon
