// Faults in what a driver remembers: of clears, of the aspects that a pass uses, and of the state.
#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "conformance/cases/faults/listed.h"
#include "conformance/cases/faults/pass_history.h"
#include "reference/frame/api_rules.h"

namespace gnomon {
namespace {

std::array<int, 3> PlaceOf(const Attachment& attachment) {
  return {attachment.view.surface, attachment.view.level, attachment.view.layer};
}

// The test and the operations, which Direct3D and Metal send as one object.
StencilFace WithRulesOf(StencilFace face, const StencilFace& other) {
  face.compare = other.compare;
  face.on_stencil_fail = other.on_stencil_fail;
  face.on_depth_fail = other.on_depth_fail;
  face.on_pass = other.on_pass;
  return face;
}

bool IsIdle(const StencilFace& face) { return face == WithRulesOf(face, {}); }

void KeepIdleFace(const PassHistory& history, CommandEdits& edits, bool front) {
  StencilFace sent;
  bool was_off = false;
  for (const PassStep& step : history.steps) {
    if (step.clearing) continue;
    const StencilState& stencil = step.state.stencil;
    const StencilFace face = EffectiveFace(stencil, front, {});
    was_off = !stencil.test || (was_off && IsIdle(face));
    if (!was_off) sent = face;
    if (!was_off || IsIdle(sent) || IsIdle(EffectiveFace(stencil, !front, {}))) continue;
    State state = step.state;
    StencilFace& idle = front ? state.stencil.front : state.stencil.back;
    idle = WithRulesOf(idle, sent);
    edits[step.command].states = {state};
  }
}

void IdleFacesKeepOlderRules(const PassHistory& history, CommandEdits& edits) {
  for (const bool front : {true, false}) KeepIdleFace(history, edits, front);
}

class ClearedDepthKeepsItsValue {
 public:
  void operator()(const PassHistory& history, CommandEdits& edits) {
    for (const PassStep& step : history.steps) {
      if (!history.Writes(step, Plane::kDepth)) continue;
      const auto place = PlaceOf(*history.pass.depth);
      if (!history.ClearsAllOf(step, Plane::kDepth)) {
        cleared_.erase(place);
        continue;
      }
      const float depth = *step.clearing->values.depth;
      if (cleared_.try_emplace(place, depth).first->second != depth)
        edits[step.command].uncleared = Plane::kDepth;
    }
  }

 private:
  std::map<std::array<int, 3>, float> cleared_;
};

class RepeatedStencilClearIsDropped {
 public:
  void operator()(const PassHistory& history, CommandEdits& edits) {
    for (const PassStep& step : history.steps) {
      if (!history.ClearsAllOf(step, Plane::kStencil)) continue;
      const std::optional<std::uint8_t>& value = step.clearing->values.stencil;
      if (std::exchange(last_[PlaceOf(*history.pass.stencil)], value) == value)
        edits[step.command].uncleared = Plane::kStencil;
    }
  }

 private:
  std::map<std::array<int, 3>, std::optional<std::uint8_t>> last_;
};

void OpeningClearIsWhole(const PassHistory& history, CommandEdits& edits) {
  const PassStep& first = history.steps.front();
  const Rect area = history.pass.area.value_or(history.binding.target.bounds());
  if (!history.Writes(first, Plane::kDepth) || !first.clearing ||
      first.clearing->extent.rect == area)
    return;
  edits[first.command].after = {{.depth = first.clearing->values.depth, .rect = history.pass.area}};
}

void IdleAspectIsLost(const PassHistory& history, CommandEdits& edits) {
  const BeginPass& pass = history.pass;
  if (!pass.depth || !pass.stencil || pass.depth->view != pass.stencil->view) return;
  for (const Plane idle : {Plane::kDepth, Plane::kStencil}) {
    const Plane other = idle == Plane::kDepth ? Plane::kStencil : Plane::kDepth;
    const auto uses = [&](const PassStep& step) { return history.Uses(step, idle); };
    const auto clear = std::ranges::find_if(
        history.steps, [&](const PassStep& step) { return history.ClearsAllOf(step, other); });
    if (clear == history.steps.end() || pass[idle]->read_only ||
        std::ranges::any_of(history.steps, uses))
      continue;
    edits[clear->command].after = {idle == Plane::kDepth ? Clear{.depth = 0} : Clear{.stencil = 0}};
  }
}

void FailingOpsAreNotStored(const PassHistory& history, CommandEdits& edits) {
  const auto asks_for_store = [&](const PassStep& step) {
    const auto writes_on_pass = [&](bool front) {
      return EffectiveFace(step.state.stencil, front, {}).on_pass != StencilOp::kKeep;
    };
    return history.Writes(step, Plane::kStencil) &&
           (step.clearing || writes_on_pass(true) || writes_on_pass(false));
  };
  if (std::ranges::any_of(history.steps, asks_for_store)) return;
  for (const PassStep& step : history.steps) {
    if (!history.Writes(step, Plane::kStencil)) continue;
    State state = step.state;
    state.stencil.front.write_mask = state.stencil.back.write_mask = 0;
    edits[step.command].states = {state};
  }
}

void EarlyDepthWriteLastsADraw(const PassHistory& history, CommandEdits& edits) {
  bool was_early = false;
  for (const PassStep& step : history.steps) {
    if (step.clearing) continue;
    const bool could_be_early = history.Writes(step, Plane::kDepth) && !step.state.stencil.test;
    const bool discards = step.state.alpha.compare != Compare::kAlways;
    if (was_early && could_be_early && discards) {
      State shaded = step.state;
      shaded.depth.write = false;
      State early = step.state;
      early.alpha = {};
      early.color_mask = ColorMask::kNone;
      edits[step.command].states = {shaded, early};
    }
    was_early = could_be_early && !discards;
  }
}

void DepthClearPassesReaders(const PassHistory& history, CommandEdits& edits) {
  const PassStep* first_reader = nullptr;
  for (const PassStep& step : history.steps) {
    if (!history.Writes(step, Plane::kDepth)) {
      if (first_reader == nullptr && history.Uses(step, Plane::kDepth)) first_reader = &step;
      continue;
    }
    if (!step.clearing) return;
    if (first_reader == nullptr) continue;
    if (history.ClearsAllOf(step, Plane::kDepth)) {
      edits[first_reader->command].before = {{.depth = step.clearing->values.depth}};
      edits[step.command].uncleared = Plane::kDepth;
    }
    return;
  }
}

}  // namespace

std::vector<Fault> MemoryFaults() {
  return {
      {"F64", "After stencil was on, off and on in a pass, an idle face runs its older operations",
       OnPasses(IdleFacesKeepOlderRules)},
      {"F65", "A whole depth clear keeps the value of the one before, if no depth was drawn since",
       OnPasses(ClearedDepthKeepsItsValue{})},
      {"F66", "A whole stencil clear is dropped if it repeats the value of the one before",
       OnPasses(RepeatedStencilClearIsDropped{})},
      {"F67", "A partial depth clear that opens a pass clears all of it",
       OnPasses(OpeningClearIsWhole)},
      {"F68", "A pass that clears all of depth or stencil, and does not use the other, loses that",
       OnPasses(IdleAspectIsLost), "What is lost becomes 0."},
      {"F69", "A pass that writes stencil only where a test fails does not store it",
       OnPasses(FailingOpsAreNotStored),
       "The pass's own later draws do not see the writes either."},
      {"F70", "After a draw that wrote depth early, the next writes it before its alpha test",
       OnPasses(EarlyDepthWriteLastsADraw),
       "The draw is made twice, so its triangles do not hide each other's colour."},
      {"F71", "A whole depth clear moves before the draws of its pass, if they only test depth",
       OnPasses(DepthClearPassesReaders)},
  };
}

}  // namespace gnomon
