// From the smallest frame that fails to a claim that has been tested on the device.
#pragma once

#include <optional>
#include <string>

#include "conformance/cases/faults/fault.h"
#include "conformance/tools/diagnosis/cost.h"
#include "conformance/tools/diagnosis/laboratory.h"
#include "conformance/tools/diagnosis/trigger.h"
#include "conformance/tools/report/bug.h"

namespace gnomon {

struct Claim {
  Trigger trigger{};
  const Fault* fault = nullptr;   // A listed fault that is the whole bug.
  bool makes_cracks = false;      // Which fail only a case that tests for them.
  const Knob* misread = nullptr;  // That which the effect changes, unless a command is lost.
  Bug bug{};
};

// Too large to draw and judge under each of a thousand effects.
inline bool IsLarge(const Frame& frame) { return CostOf(frame) > 40'000; }

// None if no claim survives. `outcome` is the frame's, and shows a problem. Throws as the
// laboratory does.
std::optional<Claim> Investigate(const Frame& smallest, const Outcome& outcome,
                                 const Laboratory& laboratory);

}  // namespace gnomon
