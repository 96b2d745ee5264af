#include "conformance/tools/diagnosis/kinship.h"

#include <algorithm>
#include <set>
#include <string>

namespace gnomon {
namespace {

std::string WithoutFace(const Knob& knob) {
  return knob.name.starts_with("stencil.back.")
             ? "stencil.front" + knob.name.substr(knob.name.rfind('.'))
             : knob.name;
}

void AddUnusual(const std::vector<Condition>& conditions, std::set<std::string>& names) {
  for (const auto& [knob, failing, healing] : conditions) {
    if (!knob->common && !knob->incidental && !knob->defining && !failing.contains(knob->usual))
      names.insert(WithoutFace(*knob));
  }
}

// The knobs that set a claim apart.
std::set<std::string> MarksOf(const Claim& claim) {
  std::set<std::string> names;
  AddUnusual(claim.trigger.of_frame, names);
  for (const Stage& stage : claim.trigger.stages) AddUnusual(stage.conditions, names);
  if (claim.misread != nullptr && !claim.misread->common) names.insert(WithoutFace(*claim.misread));
  return names;
}

// The depth test's direction tells histories apart, while any stencil function may show one.
bool Agree(const Stage& a, const Stage& b) {
  return a.noun == b.noun && std::ranges::all_of(a.conditions, [&](const Condition& ours) {
           const auto theirs = std::ranges::find(b.conditions, ours.knob, &Condition::knob);
           return theirs == b.conditions.end() || ours.knob->name.starts_with("stencil.") ||
                  std::ranges::any_of(theirs->failing, [&](const std::string& value) {
                    return ours.IsMetBy(value);
                  });
         });
}

}  // namespace

bool AreOneBug(const Claim& a, const Claim& b) {
  if (a.fault != nullptr || b.fault != nullptr) return a.fault == b.fault;
  if (a.trigger.Text() == b.trigger.Text()) return true;
  const std::vector<Stage>& stages = a.trigger.stages;
  if (!std::ranges::equal(stages, b.trigger.stages, {}, &Stage::noun, &Stage::noun)) return false;
  const bool act_alike =
      a.misread != nullptr && a.misread == b.misread && a.bug.effect == b.bug.effect;
  if (act_alike && !a.misread->common) return true;
  if (stages.size() > 1) {
    std::set<std::string> ours;
    std::set<std::string> theirs;
    AddUnusual(a.trigger.of_frame, ours);
    AddUnusual(b.trigger.of_frame, theirs);
    return ours == theirs && std::ranges::equal(stages, b.trigger.stages, Agree);
  }
  // Many bugs go wrong in a single command, so that alone is no likeness.
  const std::set<std::string> ours = MarksOf(a);
  const std::set<std::string> theirs = MarksOf(b);
  return (act_alike || (!ours.empty() && !theirs.empty())) &&
         (std::ranges::includes(ours, theirs) || std::ranges::includes(theirs, ours));
}

Frame WithoutAnyOf(std::span<const Claim> ways, Script script) {
  Trigger kinds{ways.front().trigger.of_frame};
  for (const Stage& stage : ways.front().trigger.stages)
    kinds.stages.push_back({.noun = stage.noun});
  if (!kinds.IsHeldBy(script)) return FrameOf(script);
  std::set<std::string> marks;
  for (const Claim& way : ways) marks.merge(MarksOf(way));
  for (const Knob& knob : Knobs()) {
    if (!knob.may_be_effect || !marks.contains(WithoutFace(knob))) continue;
    for (std::size_t at = 0; at < script.steps.size(); ++at) {
      if (knob.read(script, at)) knob.changes.front().edit(script, at);
    }
  }
  return FrameOf(script);
}

}  // namespace gnomon
