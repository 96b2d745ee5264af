// A frame as steps that each hold their own state and corners. An edit of one step leaves the
// others alone and in their places, so two scripts can be compared step by step.
#pragma once

#include <cstddef>
#include <optional>
#include <variant>
#include <vector>

#include "reference/frame/frame.h"

namespace gnomon {

struct Step {
  // A SetState is a step only if another replaces it at once.
  Command command{};
  std::optional<State> state{};   // Of a draw, a clear, or a command just before which it was set.
  Rect bounds{};                  // Of what is bound.
  std::vector<Float4> corners{};  // A draw's, in clip space.
  int index_bits = 0;             // 0, 16 or 32.
  bool from_corners = false;      // The draw takes `corners`, from a buffer of their own.
  bool absent = false;
  bool after_break = false;
  std::optional<Clear> spoils{};  // Follows the command.
  bool goes_first = false;        // Before the step that precedes it here.
};

struct Script {
  Frame shell{};  // Without commands.
  std::vector<Step> steps{};
};

// The frame is valid.
Script ScriptOf(const Frame& frame);
Frame FrameOf(const Script& script);

// Null if the step is absent, or of another kind.
template <class Kind>
const Kind* CommandAs(const Step& step) {
  return step.absent ? nullptr : std::get_if<Kind>(&step.command);
}

// Makes the step a draw of these triangles, in a flat colour.
void DrawCorners(Step& step, std::vector<Float4> corners);

void TurnOver(std::vector<Float4>& corners);

// Two triangles over the whole view, with these depths at its top left and bottom right.
std::vector<Float4> WholeView(float first_depth, float last_depth);

}  // namespace gnomon
