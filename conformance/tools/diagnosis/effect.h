// What a bug does: an edit of the frame under which the device's captures are permitted.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "conformance/cases/faults/fault.h"
#include "conformance/judge/judge.h"
#include "conformance/tools/diagnosis/knobs.h"

namespace gnomon {

struct Effect {
  const Fault* fault = nullptr;  // A listed one, or else the rest is set.
  std::size_t step = 0;
  const Knob* knob = nullptr;  // The edit applies where this can be read.
  StepEdit edit{};
  StepEdit cure{};       // After it, the effect changes nothing.
  std::string format{};  // Of the sentence. It takes the step's name.
  // Many edits can look alike in a small frame. That to a value of no special meaning is the least
  // likely to be the cause.
  bool arbitrary = false;

  // None if that changes nothing, or is no valid frame.
  std::optional<Frame> On(const Script& script) const;
};

// Each that might fit a small script, the plainest first.
std::vector<Effect> EffectsFor(const Script& script);

// What the device would capture if it were sound.
Captures Predicted(const Frame& frame, const DeviceProfile& profile);

// Whether the device may have drawn this frame, though it was sent another.
bool Reproduces(const Frame& faulty, const DeviceProfile& profile, const Captures& actual);

}  // namespace gnomon
