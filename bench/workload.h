#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "reference/frame/frame.h"

namespace gnomon {

struct Workload {
  std::int64_t triangles = 0;  // As submitted.
  std::int64_t fragments = 0;  // As the oracle covers pixels, before the depth and stencil tests.
};

// For the spans of each Marker name.
std::map<std::string, Workload> WorkloadsOf(const Frame& frame);

}  // namespace gnomon
