#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reference/frame/frame.h"
#include "reference/frame/image.h"

namespace gnomon {

// What one Capture read. A plane that was not read is empty.
struct CapturedPlanes {
  std::string name{};
  Image<Rgba8> color{};
  Image<StoredDepth> depth{};
  Image<std::uint8_t> stencil{};
  friend bool operator==(const CapturedPlanes&, const CapturedPlanes&) = default;
};

// One entry for each Capture command, in order.
using Captures = std::vector<CapturedPlanes>;

}  // namespace gnomon
