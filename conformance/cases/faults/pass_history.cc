#include "conformance/cases/faults/pass_history.h"

#include <utility>

#include "conformance/cases/faults/rewriter.h"

namespace gnomon {
namespace {

bool StaysInPass(const Command& command) {
  return std::visit(
      Overloaded{
          [](const OneOf<Clear, SetState, Draw, UpdateBuffer, UpdateTexture, Marker> auto&) {
            return true;
          },
          [](const OneOf<BreakPass, EndFrame, ResetDevice, Capture, BeginPass, EndPass, CopySurface,
                         UpdateSurface, DiscardSurface> auto&) { return false; }},
      command);
}

void AddUncleared(Rewriter& r, Command command, Plane plane) {
  if (auto* pass = std::get_if<BeginPass>(&command)) {
    (plane == Plane::kDepth ? pass->depth : pass->stencil)->load = LoadOp::kLoad;
    r.Add(command);
    return;
  }
  auto& clear = std::get<Clear>(command);
  if (plane == Plane::kDepth) clear.depth.reset();
  if (plane == Plane::kStencil) clear.stencil.reset();
  if (clear.color || clear.depth || clear.stencil) r.Add(command);
}

void AddEdited(Rewriter& r, const Command& command, const CommandEdit& edit) {
  for (const Clear& clear : edit.before) r.Add(clear);
  if (edit.states) {
    for (const State& state : *edit.states) r.Add(state, std::get<Draw>(command));
  } else if (edit.uncleared) {
    AddUncleared(r, command, *edit.uncleared);
  } else {
    r.Add(command);
  }
  for (const Clear& clear : edit.after) r.Add(clear);
}

void ForEachPass(const Frame& frame, const std::function<void(const PassHistory&)>& visit) {
  Playback playback(frame);
  PassHistory history{&frame, playback.pass(), playback.binding()};
  for (std::size_t index = 0; index < frame.commands.size(); ++index) {
    const Command& command = frame.commands[index];
    playback.Apply(command);
    const State& state = playback.state();
    if (!StaysInPass(command)) {
      if (!history.steps.empty()) visit(history);
      history = {&frame, playback.pass(), playback.binding()};
    }
    std::optional<Clear> clear;
    if (const auto* own = std::get_if<Clear>(&command)) clear = *own;
    if (const auto* pass = std::get_if<BeginPass>(&command)) clear = LoadClearOf(*pass);
    if (clear) {
      history.steps.push_back(
          {index, state, Clearing{*clear, ExtentOf(*clear, state, playback.bound(), frame.api)}});
    } else if (std::holds_alternative<Draw>(command)) {
      history.steps.push_back({index, state});
    }
  }
  if (!history.steps.empty()) visit(history);
}

}  // namespace

bool PassHistory::Writes(const PassStep& step, Plane plane) const {
  if (!binding.planes.Has(plane) || binding.read_only.Has(plane)) return false;
  if (step.clearing) {
    const ClearExtent& extent = step.clearing->extent;
    return !extent.rect.empty() &&
           (plane == Plane::kDepth ? extent.depth : extent.stencil_mask != 0);
  }
  const State& state = step.state;
  return plane == Plane::kDepth ? state.depth.test && state.depth.write
                                : WritesStencil(state.stencil);
}

bool PassHistory::Uses(const PassStep& step, Plane plane) const {
  if (step.clearing) return Writes(step, plane);
  const State& state = step.state;
  return binding.planes.Has(plane) &&
         (plane == Plane::kDepth ? state.depth.test || state.depth.bounds_test
                                 : state.stencil.test);
}

bool PassHistory::ClearsAllOf(const PassStep& step, Plane plane) const {
  return step.clearing && Writes(step, plane) &&
         step.clearing->extent.rect == binding.target.bounds() &&
         (plane == Plane::kDepth || step.clearing->extent.stencil_mask == 0xff);
}

std::function<Frame(const Frame&)> OnPasses(
    std::function<void(const PassHistory&, CommandEdits&)> plan) {
  return [plan = std::move(plan)](const Frame& frame) {
    CommandEdits edits;
    ForEachPass(frame, [&edits, own = plan](const PassHistory& history) { own(history, edits); });
    if (edits.empty()) return frame;
    std::size_t index = 0;
    return Rewriter::Rewrite(
        frame, [&](Rewriter& r, const Command& command) { AddEdited(r, command, edits[index++]); });
  };
}

}  // namespace gnomon
