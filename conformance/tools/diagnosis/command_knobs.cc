// The knobs of clears, passes, transfers and captures.
#include <algorithm>

#include "conformance/cases/faults/rewriter.h"
#include "conformance/tools/diagnosis/knob_makers.h"
#include "conformance/tools/triage/frame_edits.h"

namespace gnomon {
namespace {

// For ValueKnob: the value of a clear that has one.
template <class Value>
auto ClearValue(std::optional<Value> Clear::* member) {
  return [find = MemberOf(member)](auto& step) {
    auto* value = find(step);
    return value == nullptr || !*value ? nullptr : &**value;
  };
}

template <class Value>
Knob ClearedPlane(const std::string& plane, std::optional<Value> Clear::* member, Value value) {
  Knob knob = SwitchKnob<Clear>(
      fmt::format("a {} value", plane), fmt::format("no {} value", plane),
      [member](const Clear& clear) { return (clear.*member).has_value(); },
      [=](Clear& clear, bool on, const Step&) {
        clear.*member = on ? std::optional(value) : std::nullopt;
      });
  knob.defining = true;
  return knob;
}

template <class Kind>
Knob RectKnob(const char* on, const char* off, std::optional<Rect> Kind::* member) {
  return SwitchKnob<Kind>(
      on, off, [member](const Kind& command) { return (command.*member).has_value(); },
      [member](Kind& command, bool wanted, const Step& step) {
        command.*member = wanted ? std::optional(MiddleOf(step.bounds)) : std::nullopt;
      });
}

template <class Kind>
Knob FlagKnob(const char* on, const char* off, bool Kind::* member) {
  return SwitchKnob<Kind>(
      on, off, [member](const Kind& command) { return command.*member; },
      [member](Kind& command, bool wanted, const Step&) { command.*member = wanted; });
}

std::vector<Knob> ClearKnobs() {
  return {ClearedPlane("color", &Clear::color, Float4{0, 0.25F, 0, 1}),
          ClearedPlane("depth", &Clear::depth, 0.75F),
          ClearedPlane("stencil", &Clear::stencil, std::uint8_t{0x3c}),
          RectKnob("a rectangle", "no rectangle", &Clear::rect),
          FlagKnob("the API's own call", "the driver's choice of call", &Clear::native),
          ValueKnob("stencil_mask", MemberOf(&Clear::stencil_mask), {0xff, 0x0f, 0xf0, 0x5a, 0x7f}),
          Incidental(ValueKnob("depth", ClearValue(&Clear::depth), {1.0F, 0.0F, 0.25F, 0.75F})),
          Incidental(ValueKnob("stencil", ClearValue(&Clear::stencil), {0, 1, 0x5a, 0x80, 0xff}))};
}

// How many of depth and stencil a command has, and which if it has one. `set` gets those that it is
// to have.
template <class Kind>
void AddAspectKnobs(std::vector<Knob>& knobs, Planes (*get)(const Kind&),
                    void (*set)(const Frame&, Kind&, Planes)) {
  const auto reading = [get](const std::array<Reading, 4>& phrases) {
    return [=](const Script& script, std::size_t at) -> Reading {
      const Kind* command = CommandAs<Kind>(script.steps[at]);
      if (command == nullptr) return std::nullopt;
      const Planes planes = get(*command);
      return phrases.at((planes.depth ? 1 : 0) + (planes.stencil ? 2 : 0));
    };
  };
  constexpr const char* kOne = "only one of depth and stencil";
  constexpr const char* kBoth = "depth and stencil";
  Knob count{.name = "aspects",
             .usual = kBoth,
             .read = reading({"neither depth nor stencil", kOne, kOne, kBoth}),
             .may_be_effect = true};
  for (int bits = 3; bits >= 0; --bits) {
    count.changes.push_back({[set, bits](Script& script, std::size_t at) {
      set(script.shell, std::get<Kind>(script.steps[at].command),
          {.depth = (bits & 1) != 0, .stencil = (bits & 2) != 0});
    }});
  }
  knobs.push_back(std::move(count));
  knobs.push_back({.name = "aspect",
                   .read = reading({Reading(), "no stencil", "no depth", Reading()}),
                   .incidental = true});
}

template <class Kind>
void AddPlaneKnobs(std::vector<Knob>& knobs) {
  AddAspectKnobs<Kind>(
      knobs, [](const Kind& command) { return command.planes; },
      [](const Frame&, Kind& command, Planes planes) {
        if (!command.planes.color) command.planes = planes;
      });
}

void AttachAspects(const Frame& frame, BeginPass& pass, Planes planes) {
  if (!pass.depth && !pass.stencil) pass.depth = Attachment{};
  AttachOtherAspect(frame, pass);
  if (!planes.depth) pass.depth.reset();
  if (!planes.stencil) pass.stencil.reset();
}

void AddAttachmentKnobs(std::vector<Knob>& knobs, Plane plane,
                        std::optional<Attachment> BeginPass::* member) {
  const auto named = [&](const char* part) { return fmt::format("{}.{}", plane, part); };
  const auto in = [&](auto inner) { return Within(MemberOf(member), inner); };
  using enum ResolveMode;
  knobs.insert(
      knobs.end(),
      {ValueKnob(named("load"), in(&Attachment::load), {LoadOp::kLoad, LoadOp::kClear}),
       ValueKnob(named("store"), in(&Attachment::store), {StoreOp::kStore, StoreOp::kDiscard}),
       ValueKnob(named("read_only"), in(&Attachment::read_only), {false, true}),
       ValueKnob(named("resolve_mode"), in(&Attachment::resolve_mode),
                 {kAny, kSampleZero, kMin, kMax, kAverage})});
}

std::vector<Knob> PassKnobs() {
  std::vector<Knob> knobs{
      SwitchKnob<BeginPass>(
          "no color attachment", "a color attachment",
          [](const BeginPass& pass) { return !pass.color; },
          [](BeginPass& pass, bool absent, const Step&) {
            pass.color = absent ? std::nullopt : std::optional(Attachment{{kTargetColor}});
          }),
      SwitchKnob<BeginPass>(
          "depth and stencil from two surfaces", "depth and stencil from one surface",
          [](const BeginPass& pass) {
            return pass.depth && pass.stencil && pass.depth->view != pass.stencil->view;
          },
          [](BeginPass& pass, bool apart, const Step&) {
            if (!apart) pass.depth->view = pass.stencil->view;
          }),
      SwitchKnob<BeginPass>(
          "a resolve", "no resolve",
          [](const BeginPass& pass) {
            return std::ranges::any_of(ValuesOf<Plane>(), [&](Plane plane) {
              return pass[plane] && pass[plane]->resolve;
            });
          },
          [](BeginPass& pass, bool, const Step&) {
            for (std::optional<Attachment>* each : AttachmentsOf(pass)) {
              if (*each)
                **each = {(*each)->view, (*each)->load, (*each)->store, (*each)->read_only};
            }
          }),
      RectKnob("an area", "no area", &BeginPass::area),
      ValueKnob("implicit_samples", MemberOf(&BeginPass::implicit_samples), {1, 2, 4})};
  AddAspectKnobs<BeginPass>(
      knobs,
      [](const BeginPass& pass) {
        return Planes{.depth = pass.depth.has_value(), .stencil = pass.stencil.has_value()};
      },
      AttachAspects);
  AddAttachmentKnobs(knobs, Plane::kColor, &BeginPass::color);
  AddAttachmentKnobs(knobs, Plane::kDepth, &BeginPass::depth);
  AddAttachmentKnobs(knobs, Plane::kStencil, &BeginPass::stencil);
  return knobs;
}

Knob OffsetKnob(const char* on, const char* off, Rect CopySurface::* member) {
  return SwitchKnob<CopySurface>(
      on, off,
      [member](const CopySurface& copy) { return (copy.*member).x != 0 || (copy.*member).y != 0; },
      [member](CopySurface& copy, bool moved, const Step&) {
        (copy.*member).x = (copy.*member).y = moved ? 1 : 0;
      });
}

// An offset of 0 is none only from the top, and an API may count from the bottom.
Knob PartKnob() {
  constexpr const char* kWhole = "whole surfaces";
  return {.name = "part",
          .usual = kWhole,
          .read = [](const Script& script, std::size_t at) -> Reading {
            const auto* copy = CommandAs<CopySurface>(script.steps[at]);
            if (copy == nullptr) return std::nullopt;
            const bool whole = copy->from_rect == BoundsOf(script.shell, copy->from) &&
                               copy->to_rect == BoundsOf(script.shell, copy->to);
            return whole ? kWhole : "a part of a surface";
          },
          .changes = {{[](Script& script, std::size_t at) {
            auto& copy = std::get<CopySurface>(script.steps[at].command);
            copy.from_rect = BoundsOf(script.shell, copy.from);
            copy.to_rect = BoundsOf(script.shell, copy.to);
          }}},
          .may_be_effect = true};
}

std::vector<Knob> TransferKnobs() {
  std::vector<Knob> knobs{
      ValueKnob("call", MemberOf(&CopySurface::call),
                {CopyCall::kCopy, CopyCall::kBlit, CopyCall::kResolve}),
      FlagKnob("a mirror in x", "no mirror in x", &CopySurface::mirror_x),
      FlagKnob("a mirror in y", "no mirror in y", &CopySurface::mirror_y),
      SwitchKnob<CopySurface>(
          "a scale", "no scale",
          [](const CopySurface& copy) {
            return copy.from_rect.width != copy.to_rect.width ||
                   copy.from_rect.height != copy.to_rect.height;
          },
          [](CopySurface& copy, bool, const Step&) {
            copy.from_rect.width = copy.to_rect.width =
                std::min(copy.from_rect.width, copy.to_rect.width);
            copy.from_rect.height = copy.to_rect.height =
                std::min(copy.from_rect.height, copy.to_rect.height);
          }),
      PartKnob(),
      OffsetKnob("an offset in the source", "no offset in the source", &CopySurface::from_rect),
      OffsetKnob("an offset in the destination", "no offset in the destination",
                 &CopySurface::to_rect),
      SwitchKnob<UpdateSurface>(
          "an offset", "no offset",
          [](const UpdateSurface& update) { return update.x != 0 || update.y != 0; },
          [](UpdateSurface& update, bool moved, const Step&) {
            update.x = update.y = moved ? 1 : 0;
          }),
      ValueKnob("mode", MemberOf(&UpdateBuffer::mode),
                {UpdateMode::kDiscard, UpdateMode::kNoOverwrite}),
      FlagKnob("a lost device", "no lost device", &ResetDevice::lost)};
  AddPlaneKnobs<CopySurface>(knobs);
  AddPlaneKnobs<DiscardSurface>(knobs);
  return knobs;
}

// A device answers the captures that were asked for, so a change of them is no effect.
std::vector<Knob> CaptureKnobs() {
  using enum Readback;
  std::vector<Knob> knobs{
      FlagKnob("direct readback", "the driver's choice of readback", &Capture::direct),
      ValueKnob("way", MemberOf(&Capture::way), {kUsual, kTexture, kBuffer, kPacked})};
  for (Knob& knob : knobs) knob.may_be_effect = false;
  return knobs;
}

}  // namespace

std::vector<Knob> CommandKnobs() {
  std::vector<Knob> knobs;
  for (const auto some : {ClearKnobs, PassKnobs, TransferKnobs, CaptureKnobs})
    std::ranges::move(some(), std::back_inserter(knobs));
  return knobs;
}

}  // namespace gnomon
