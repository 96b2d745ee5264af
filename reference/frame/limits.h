// How large a frame may be, whether it is read from a file or made from a scene.
#pragma once

#include <cstddef>
#include <cstdint>

#include "reference/frame/frame.h"

namespace gnomon {

inline constexpr std::size_t kMaxCommands = 1 << 22;

// The bytes of pixels that the frame's captures hold.
std::uint64_t CapturedBytes(const Frame& frame);

// Throws InputError if a few commands would ask for more memory or time than any real frame does.
// The target's size must be valid.
void CheckLimits(const Frame& frame);

}  // namespace gnomon
