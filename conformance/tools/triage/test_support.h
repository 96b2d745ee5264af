#pragma once

#include <functional>
#include <utility>

#include "conformance/tools/triage/outcome.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {

// The oracle as a device, behind a fault if one is given.
inline DeviceUnderTest OracleDevice(std::function<Frame(const Frame&)> fault = {}) {
  return {.profile = OracleProfile(),
          .replay = [](const Frame& frame) { return DriverReply{.captures = Rasterize(frame)}; },
          .fault = std::move(fault)};
}

}  // namespace gnomon
