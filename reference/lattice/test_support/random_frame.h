// For property tests. Unlike the frames of `gnomon fuzz`, these suit a given device and may change
// from one version to the next.
#pragma once

#include <cstdint>

#include "reference/frame/capabilities.h"
#include "reference/frame/frame.h"

namespace gnomon {

enum class RandomGeometry : std::uint8_t {
  kLattice,  // On the 1/16-pixel grid, inside the view.
  kWild,     // Anywhere: slivers, far outside the view, w = 0 and w < 0, targets of odd sizes.
};

// A valid frame of random state, clears and triangles that the device supports. The same arguments
// give the same frame everywhere.
Frame RandomFrame(std::uint64_t seed, RandomGeometry geometry, const DeviceProfile& profile);

}  // namespace gnomon
