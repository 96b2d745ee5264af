// Reads a trigger off the experiments. The difficulty is that a change can heal a frame by hiding
// the fault, as culling its one triangle does. An effect tells the two apart: a pass counts only if
// the frame would have failed under that effect.
#pragma once

#include <map>
#include <vector>

#include "conformance/tools/diagnosis/experiments.h"
#include "conformance/tools/diagnosis/trigger.h"

namespace gnomon {

struct Inference {
  Trigger trigger{};
  // For each condition that was tested, a change that heals.
  std::map<Site, Variation> healing{};
};

// Whether the experiment would fail on a device with the effect.
bool WouldShow(const Effect& effect, const Experiment& experiment, const DeviceProfile& profile);

// Without an effect, only what the reduction had to keep can be a condition. One that is not
// `exact` misses some failures, and is not trusted with incidental knobs.
Inference Infer(const Experiments& experiments, const Effect* effect, bool exact);

}  // namespace gnomon
