#pragma once

#include <cstddef>
#include <vector>

#include "reference/frame/frame.h"

namespace gnomon {

// Throws InputError, naming the command, unless every API defines what the frame does: indices and
// rectangles in range, numbers finite, nothing read after it was discarded. The oracle, the judge
// and the drivers take only frames that have passed.
void Validate(const Frame& frame);

// The places of the draws that keep a frame from being valid, which it otherwise is.
std::vector<std::size_t> InvalidDraws(const Frame& frame);

}  // namespace gnomon
