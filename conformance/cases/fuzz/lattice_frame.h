#pragma once

#include "conformance/cases/fuzz/palette.h"

namespace gnomon {

// A valid frame of commands in random order, which uses only the palette's states and features.
Frame RandomLatticeFrame(const Palette& palette, Random random);

}  // namespace gnomon
