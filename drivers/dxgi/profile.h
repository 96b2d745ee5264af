// What the feature levels promise, in Direct3D 11 and 12 alike.
#pragma once

#include <dxgiformat.h>

#include <functional>

#include "reference/frame/capabilities.h"

namespace gnomon::dxgi {

DeviceProfile ProfileOfLevel10();

struct Trials {
  // Makes the surface, clears it, and copies its depth back.
  std::function<Image<StoredDepth>(const Surface&, const Clear&)> read_cleared;
  // The number of quality levels.
  std::function<unsigned(DXGI_FORMAT, unsigned samples)> qualities;
};

// Below 10_1, copies need not take a depth-stencil buffer, and there is no standard pattern.
DeviceProfile ProfileOfLevel10Point1(const Trials& trials);

}  // namespace gnomon::dxgi
