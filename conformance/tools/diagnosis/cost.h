#pragma once

#include <cstddef>

#include "reference/frame/playback.h"

namespace gnomon {

// Of drawing and judging a valid frame once, in about a pixel's time.
inline std::size_t CostOf(const Frame& frame) {
  std::size_t cost = 0;
  Playback playback(frame);
  for (const Command& command : frame.commands) {
    playback.Apply(command);
    if (const auto* draw = std::get_if<Draw>(&command)) {
      cost += (200 + 20UL * draw->count) * playback.binding().sheets.size();
    } else if (const auto* capture = std::get_if<Capture>(&command)) {
      const Rect bounds = BoundsOf(frame, *capture);
      cost += static_cast<std::size_t>(bounds.width) * bounds.height;
    }
  }
  return cost;
}

}  // namespace gnomon
