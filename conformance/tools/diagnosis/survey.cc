#include "conformance/tools/diagnosis/diagnosis.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "conformance/os/interruption.h"
#include "reference/base/enum_format.h"
#include "reference/base/overloaded.h"
#include "reference/frame/playback.h"

namespace gnomon {
namespace {

void AddTraits(const Clear& clear, std::set<std::string>& traits) {
  traits.insert(fmt::format("a {} clear of{}{}{}", clear.rect ? "partial" : "whole",
                            clear.color ? " colour" : "", clear.depth ? " depth" : "",
                            clear.stencil ? " stencil" : ""));
  if (clear.stencil_mask != 0xff) traits.insert("a masked clear");
  if (clear.native) traits.insert("a native clear");
}

void AddTraits(const BeginPass& pass, std::set<std::string>& traits) {
  if (pass.area) traits.insert("a pass with an area");
  for (const Plane plane : ValuesOf<Plane>()) {
    const std::optional<Attachment>& each = pass[plane];
    if (!each) traits.insert(fmt::format("a pass without {}", plane));
    if (each && each->load == LoadOp::kClear)
      traits.insert(fmt::format("a load that clears {}", plane));
    if (each && each->resolve)
      traits.insert(fmt::format("a resolve of {} by {}", plane, each->resolve_mode));
  }
}

void AddTraits(const CopySurface& copy, std::set<std::string>& traits) {
  for (const Plane plane : ValuesOf<Plane>()) {
    if (copy.planes.Has(plane)) traits.insert(fmt::format("a {} of {}", copy.call, plane));
  }
  const Rect& from = copy.from_rect;
  const Rect& to = copy.to_rect;
  if (copy.mirror_x || copy.mirror_y) traits.insert("a mirrored blit");
  if (from.width != to.width || from.height != to.height) traits.insert("a scaled blit");
  if (from.x != to.x || from.y != to.y) traits.insert("a copy to another place");
}

// Each format, count of samples, kind of attachment or transfer, and path has a capability.
void AddNeeds(const Frame& frame, std::set<std::string>& traits) {
  for (const Capability each : RequiredCapabilities(frame)) {
    if (FromName<DepthFormat>(NameOf(each))) {
      traits.insert(fmt::format("the format {}", each));
    } else if (each > Capability::kTableShaders) {
      traits.insert(fmt::format("a use of {}", each));
    }
  }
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
  AddNeeds(frame, traits);
  Playback playback(frame);
  const State& state = playback.state();
  State listed;  // The last state whose traits are all in.
  FieldSet listed_fields;
  const auto on_draw = [&](const Draw& draw) {
    surveyed.cost += (200 + 20UL * draw.count) * playback.binding().sheets.size();
    const FieldSet shown = Differences(state, {}) & ~HiddenBy(SettingsIn(state)) & ~incidental;
    const FieldSet fresh = shown & (Differences(state, listed) | ~listed_fields);
    for (const Field field : kFields) {
      if (fresh[field]) traits.insert(FieldText(field, state));
    }
    listed = state;
    listed_fields = shown;
  };
  for (const Command& command : frame.commands) {
    playback.Apply(command);
    std::visit(
        Overloaded{
            on_draw,
            [&](const OneOf<Clear, BeginPass, CopySurface> auto& each) { AddTraits(each, traits); },
            [&](const UpdateBuffer&) { traits.insert("a buffer update"); },
            [&](const UpdateTexture&) { traits.insert("a texture update"); },
            [&](const BreakPass&) { traits.insert("a pass break"); },
            [&](const EndFrame&) { traits.insert("a frame's end"); },
            [&](const ResetDevice&) { traits.insert("a device reset"); },
            [&](const Capture& capture) {
              const Rect bounds = BoundsOf(frame, capture);
              surveyed.cost += static_cast<std::size_t>(bounds.width) * bounds.height;
            },
            [](const OneOf<SetState, EndPass, UpdateSurface, DiscardSurface, Marker> auto&) {},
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
