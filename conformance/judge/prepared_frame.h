#pragma once

#include <vector>

#include "conformance/judge/freedoms.h"
#include "conformance/judge/geometry.h"
#include "conformance/judge/rules.h"

namespace gnomon {

// What the judge works out about a frame before it looks at any pixel. The frame must outlive it.
struct PreparedFrame {
  PreparedFrame(const Frame& valid_frame, const DeviceProfile& profile)
      : frame(&valid_frame),
        freedoms(FreedomsOf(profile, valid_frame.target)),
        geometry(GeometryOf(valid_frame, freedoms)) {
    State state;
    for (const Command& command : valid_frame.commands) {
      if (const auto* set = std::get_if<SetState>(&command)) state = set->state;
      if (std::holds_alternative<Draw>(command)) rules.push_back(RulesOf(state, *frame, freedoms));
    }
  }

  const Frame* frame;
  Freedoms freedoms;
  Geometry geometry;
  std::vector<DrawRules> rules{};  // For each Draw command, in order.
};

}  // namespace gnomon
