#include "conformance/tools/diagnosis/knobs.h"

#include <iterator>

#include "reference/base/overloaded.h"

namespace gnomon {
namespace {

const char* NounOf(const Command& command) {
  return std::visit(Overloaded{[](const Clear&) { return "a clear"; },
                               [](const SetState&) { return "a state that nothing is drawn in"; },
                               [](const Draw&) { return "a draw"; },
                               [](const UpdateBuffer&) { return "a buffer update"; },
                               [](const UpdateTexture&) { return "a texture update"; },
                               [](const BreakPass&) { return "a pass break"; },
                               [](const EndFrame&) { return "a frame's end"; },
                               [](const ResetDevice&) { return "a device reset"; },
                               [](const Marker&) { return "a marker"; },
                               [](const Capture&) { return "a capture"; },
                               [](const BeginPass&) { return "a pass"; },
                               [](const EndPass&) { return "a pass's end"; },
                               [](const CopySurface&) { return "a transfer"; },
                               [](const UpdateSurface&) { return "an upload"; },
                               [](const DiscardSurface&) { return "a discard"; }},
                    command);
}

// If the failure stays, the clear only lays the values on which it shows.
void ClearByDrawing(Script& script, std::size_t at) {
  Step& step = script.steps[at];
  const auto* clear = CommandAs<Clear>(step);
  if (clear == nullptr || clear->native) return;
  State& state = step.state.emplace();
  state.depth = {.test = clear->depth.has_value(), .compare = Compare::kAlways};
  if (clear->stencil) {
    state.stencil = {.test = true,
                     .front = {.on_pass = StencilOp::kReplace,
                               .reference = *clear->stencil,
                               .write_mask = clear->stencil_mask}};
  }
  state.viewport = clear->rect;
  state.color_mask = clear->color ? ColorMask::kAll : ColorMask::kNone;
  state.color = clear->color.value_or(state.color);
  const float depth = clear->depth.value_or(0.5F);
  DrawCorners(step, WholeView(depth, depth));
}

bool IsDrawOrClear(const Step& step) {
  return CommandAs<Draw>(step) != nullptr || CommandAs<Clear>(step) != nullptr;
}

// A flag of a draw or a clear that follows another.
Knob PlaceKnob(bool Step::* flag, const char* without, const char* with) {
  return {.name = without,
          .usual = without,
          .read = [=](const Script& script, std::size_t at) -> Reading {
            if (at == 0 || !IsDrawOrClear(script.steps[at]) || !IsDrawOrClear(script.steps[at - 1]))
              return std::nullopt;
            return script.steps[at].*flag ? with : without;
          },
          .changes = {{[flag](Script& script, std::size_t at) { script.steps[at].*flag = true; }}}};
}

std::vector<Knob> AllKnobs() {
  std::vector<Knob> knobs{
      {.name = "presence",
       .usual = kAbsent,
       .read = [](const Script& script, std::size_t at) -> Reading {
         const Step& step = script.steps[at];
         return step.absent ? kAbsent : NounOf(step.command);
       },
       .changes = {{[](Script& script, std::size_t at) { script.steps[at].absent = true; }},
                   {ClearByDrawing}}},
      PlaceKnob(&Step::goes_first, "this order", "the other order"),
      PlaceKnob(&Step::after_break, "no pass break before it", "a pass break before it")};
  for (const auto some : {FrameKnobs, CommandKnobs, GeometryKnobs, StateKnobs})
    std::ranges::move(some(), std::back_inserter(knobs));
  return knobs;
}

}  // namespace

const std::vector<Knob>& Knobs() {
  static const std::vector<Knob> knobs = AllKnobs();
  return knobs;
}

const Knob& PresenceKnob() { return Knobs()[0]; }
const Knob& OrderKnob() { return Knobs()[1]; }

}  // namespace gnomon
