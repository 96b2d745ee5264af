// What a frame must hold for a device to go wrong, and how to take that out of any frame.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "conformance/tools/diagnosis/knobs.h"

namespace gnomon {

struct Condition {
  const Knob* knob = nullptr;
  std::set<std::string> failing{};  // The values with which the device was seen to fail.
  // Those with which it passed a frame that would have shown the fault. Empty if no other value
  // could show it.
  std::set<std::string> healing{};

  bool IsMetBy(const Reading& value) const;
  std::string Text() const;

  // Such as ">=64", if an amount fails from there on and heals below it.
  std::optional<std::string> Threshold() const;
};

// One command of those that a bug needs.
struct Stage {
  std::size_t step = 0;  // In the smallest frame.
  std::string noun{};
  bool in_order = true;  // It must follow the stage before.
  std::vector<Condition> conditions{};

  bool IsMetAt(const Script& script, std::size_t at) const;
};

// An edit that healed the smallest frame.
struct Cure {
  std::optional<std::size_t> stage{};  // For each command that meets it; none for the whole frame.
  const Knob* knob = nullptr;
  StepEdit edit{};
};

struct Trigger {
  std::vector<Condition> of_frame{};
  std::vector<Stage> stages{};
  std::vector<Cure> cures{};

  // Whether each part is somewhere in the script.
  bool IsHeldBy(const Script& script) const;

  Frame Cured(Script script, const Cure& cure) const;

  // Such as "with samples=4, a draw with scissor_test=true". Several stages are numbered.
  std::string Text() const;

  // The conditions that Text leaves out, as they hold by default and are many. It may be empty.
  std::string ProvisoText() const;

  // Whether it says no more than that some command goes wrong.
  bool IsBare() const;

  // What the text calls a step: "it" or a number such as "(2)".
  std::string NameOfStep(std::size_t step) const;
};

}  // namespace gnomon
