#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "reference/frame/frame.h"

namespace gnomon {

// How large a frame may be, whether it is read from a file or made from a scene.
inline constexpr std::size_t kMaxCommands = 1 << 22;

// The bytes of pixels that the frame's captures hold.
std::uint64_t CapturedBytes(const Frame& frame);

// Throws InputError if a few commands would ask for more memory or time than any real frame does.
// Its surfaces, passes and captures must be valid.
void CheckLimits(const Frame& frame);

// Throws InputError, naming the command, unless every API defines what the frame does: indices and
// rectangles in range, numbers finite, nothing read after it was discarded. The oracle, the judge
// and the drivers take only frames that have passed.
void Validate(const Frame& frame);

// The places of the draws that keep a frame from being valid, which it otherwise is.
std::vector<std::size_t> InvalidDraws(const Frame& frame);

}  // namespace gnomon
