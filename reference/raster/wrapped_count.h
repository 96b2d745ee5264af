#pragma once

#include <optional>
#include <string>

#include "reference/frame/frame.h"

namespace gnomon {

struct WrappedCount {
  std::string capture{};
  int x = 0;
  int y = 0;
  int count = 0;
};

// Replays a valid frame with a wide counter beside the stencil buffer, and finds the first pixel of
// a stencil capture where wrapping counts have reached a non-zero multiple of 256: a shadow that
// eight bits would show as lit.
std::optional<WrappedCount> FindWrappedCount(const Frame& frame);

}  // namespace gnomon
