// What a bug does: an edit of the frame under which the device's captures are permitted.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "conformance/cases/faults/fault.h"
#include "conformance/judge/judge.h"
#include "conformance/tools/diagnosis/knobs.h"
#include "conformance/tools/triage/outcome.h"

namespace gnomon {

struct Effect {
  const Fault* fault = nullptr;  // A listed one, or else the rest is set.
  std::size_t step = 0;
  const Knob* knob = nullptr;  // The edit applies where this can be read.
  StepEdit edit{};
  StepEdit cure{};                      // If set, the effect changes nothing after it.
  std::string format{};                 // Of the sentence. It takes the step's name.
  std::optional<std::size_t> source{};  // The step whose name it takes next, if any.
  // Many edits look alike in a small frame. This many further conditions would weigh as much
  // against it as its own unlikeliness does.
  std::size_t doubt = 0;

  // None if that changes nothing, or is no valid frame.
  std::optional<Frame> On(const Script& script) const;
};

// Each that might fit a small script with these wrong captures, the plainest first.
std::vector<Effect> EffectsFor(const Script& script, const Outcome& outcome,
                               const DeviceProfile& profile);

// What the device would capture if it were sound.
Captures Predicted(const Frame& frame, const DeviceProfile& profile);

// Whether the device may have drawn this frame, though it was sent another.
bool Reproduces(const Frame& faulty, const DeviceProfile& profile, const Captures& actual);

}  // namespace gnomon
