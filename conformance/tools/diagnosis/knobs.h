// The things about a frame that an experiment can change. Each can be read as text, which is how a
// trigger names it, and has some edits that set it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "conformance/tools/diagnosis/script.h"

namespace gnomon {

using StepEdit = std::function<void(Script&, std::size_t step)>;
using Reading = std::optional<std::string>;  // None where the knob does not apply.

struct KnobChange {
  StepEdit edit{};
  std::string relation{};  // Such as "is doubled", if the new value depends on others.
};

struct Knob {
  enum class Form : std::uint8_t {
    kPhrase,  // Its values are phrases that follow "with".
    kValue,   // NAME=VALUE
    kAmount,  // A whole number, of which a bug may need at least so much.
  };
  enum class Scope : std::uint8_t { kFrame, kStep, kState };

  std::string name{};
  Form form = Form::kPhrase;
  Scope scope = Scope::kStep;
  std::string usual{};  // What a reduction leaves unless the failure needs another value.
  std::function<Reading(const Script&, std::size_t step)> read{};
  std::vector<KnobChange> changes{};  // For where it can be read. A value's first makes it usual.
  bool may_be_effect = false;         // A device may act as if it had been changed.
  bool incidental = false;            // An unusual value most often only lets a fault show.
  bool common = false;                // Most frames have an unusual value.
  bool defining = false;              // An unusual value says what the command is.
  bool replaces = false;              // Its changes draw other triangles, and so hide most bugs.
  bool exact = false;                 // It is no condition if two of its values fail.
};

// Where one edit moves several, the first is the likeliest to matter.
const std::vector<Knob>& Knobs();

// Its value is what the step is, such as "a draw", or else kAbsent.
const Knob& PresenceKnob();
inline constexpr const char* kAbsent = "nothing";

// Whether the step comes after the one before it.
const Knob& OrderKnob();

// Puts two triangles of constant depth over the whole view in place of a draw's own.
void CoverWholeView(Step& step);

// The parts of Knobs().
std::vector<Knob> FrameKnobs();
std::vector<Knob> CommandKnobs();
std::vector<Knob> GeometryKnobs();
std::vector<Knob> StateKnobs();

}  // namespace gnomon
