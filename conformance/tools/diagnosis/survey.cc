#include "conformance/tools/diagnosis/diagnosis.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "conformance/os/interruption.h"
#include "reference/base/enum_format.h"
#include "reference/base/overloaded.h"

namespace gnomon {
namespace {

void AddTraits(const Clear& clear, std::set<std::string>& traits) {
  traits.insert(fmt::format("a {} clear of{}{}{}", clear.rect ? "partial" : "whole",
                            clear.color ? " colour" : "", clear.depth ? " depth" : "",
                            clear.stencil ? " stencil" : ""));
  if (clear.stencil_mask != 0xff) traits.insert("a masked clear");
  if (clear.native) traits.insert("a native clear");
}

// Values of these fields say nothing to a reader.
FieldSet Incidental() {
  FieldSet fields;
  for (const Field field : kFields) {
    const std::string_view name = FieldName(field);
    fields[field] = name.starts_with("layout.") || name == "matrix" || name == "color" ||
                    name == "light" || name == "vertex_buffer" || name.ends_with(".texture");
  }
  return fields;
}

void Measure(const Frame& frame, Surveyed& surveyed) {
  static const FieldSet incidental = Incidental();
  std::set<std::string>& traits = surveyed.traits;
  if (frame.target.depth_format)
    traits.insert(fmt::format("the format {}", *frame.target.depth_format));
  State state;
  State listed;  // The last state whose traits are all in.
  FieldSet listed_fields;
  const auto on_draw = [&](const Draw& draw) {
    surveyed.cost += 200 + 20UL * draw.count;
    const FieldSet shown = Differences(state, {}) & ~HiddenBy(SettingsIn(state)) & ~incidental;
    const FieldSet fresh = shown & (Differences(state, listed) | ~listed_fields);
    for (const Field field : kFields) {
      if (fresh[field]) traits.insert(FieldText(field, state));
    }
    listed = state;
    listed_fields = shown;
  };
  for (const Command& command : frame.commands) {
    std::visit(Overloaded{
                   on_draw,
                   [&](const OneOf<BeginPass, EndPass> auto&) { traits.insert("a pass"); },
                   [&](const CopySurface& copy) { traits.insert(fmt::format("a {}", copy.call)); },
                   [&](const UpdateSurface&) { traits.insert("an upload"); },
                   [&](const DiscardSurface&) { traits.insert("a discard"); },
                   [&](const SetState& set) { state = set.state; },
                   [&](const Clear& clear) { AddTraits(clear, traits); },
                   [&](const UpdateBuffer&) { traits.insert("a buffer update"); },
                   [&](const UpdateTexture&) { traits.insert("a texture update"); },
                   [&](const BreakPass&) { traits.insert("a pass break"); },
                   [&](const EndFrame&) { traits.insert("a frame's end"); },
                   [&](const ResetDevice&) { traits.insert("a device reset"); },
                   [&](const Capture&) {
                     surveyed.cost +=
                         static_cast<std::size_t>(frame.target.width) * frame.target.height;
                   },
                   [](const Marker&) {},
               },
               command);
  }
}

}  // namespace

std::vector<Surveyed> Survey(std::span<const Observed> run) {
  std::vector<Surveyed> survey(run.size());
  tbb::parallel_for(std::size_t{0}, run.size(), [&](std::size_t i) {
    ThrowIfInterrupted();
    const Frame frame = run[i].source->build();
    survey[i] = {.index = i,
                 .observed = &run[i],
                 .commands = frame.commands.size(),
                 .exposure = Exposure(frame)};
    Measure(frame, survey[i]);
  });
  std::ranges::sort(survey, {},
                    [](const Surveyed& each) { return std::pair(each.cost, each.index); });
  return survey;
}

}  // namespace gnomon
