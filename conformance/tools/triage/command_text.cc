#include "conformance/tools/triage/command_text.h"

#include <fmt/ranges.h>

#include <utility>
#include <vector>

#include "conformance/cases/settings/settings.h"
#include "conformance/tools/report/text.h"
#include "reference/base/enum_format.h"
#include "reference/base/overloaded.h"

namespace gnomon {
namespace {

std::string RectText(const Rect& rect) {
  return fmt::format("{}x{}+{}+{}", rect.width, rect.height, rect.x, rect.y);
}

std::string PlanesText(const Planes& planes) {
  std::vector<Plane> named;
  for (const Plane plane : ValuesOf<Plane>()) {
    if (planes.Has(plane)) named.push_back(plane);
  }
  return fmt::format("{}", fmt::join(named, " and "));
}

std::string ViewText(const Frame& frame, const SurfaceView& view) {
  if (view.surface < 0) return frame.target.window ? "the window" : "the target";
  const Surface surface = SurfaceOf(frame, view.surface);
  std::string text = fmt::format("surface {}", static_cast<int>(view.surface));
  if (surface.levels > 1) text += fmt::format(" level {}", view.level);
  if (view.layers > 1) {
    text += fmt::format(" layers {} to {}", view.layer, view.layer + view.layers - 1);
  } else if (surface.layers > 1) {
    text += fmt::format(" layer {}", view.layer);
  }
  return text;
}

std::string ClearText(const Clear& clear) {
  std::string text = clear.native ? "native clear" : "clear";
  if (clear.color) text += fmt::format(" color={}", fmt::join(*clear.color, ","));
  if (clear.depth) text += fmt::format(" depth={}", *clear.depth);
  if (clear.stencil) text += fmt::format(" stencil={}", *clear.stencil);
  if (clear.stencil_mask != 0xff) text += fmt::format(" stencil_mask={}", clear.stencil_mask);
  if (clear.rect) text += " rect=" + RectText(*clear.rect);
  return text;
}

std::string BeginText(const Frame& frame, const BeginPass& pass) {
  // Planes that are attached alike are named together.
  std::vector<std::pair<std::string, Planes>> groups;
  for (const Plane plane : ValuesOf<Plane>()) {
    const std::optional<Attachment>& each = pass[plane];
    if (!each) continue;
    const std::string text = ViewText(frame, each->view) + (each->read_only ? " (read-only)" : "") +
                             (each->load == LoadOp::kDiscard ? " (not loaded)" : "");
    if (groups.empty() || groups.back().first != text) groups.emplace_back(text, Planes{});
    groups.back().second[plane] = true;
  }
  std::vector<std::string> parts;
  parts.reserve(groups.size());
  for (const auto& [text, planes] : groups) parts.push_back(PlanesText(planes) + " of " + text);
  if (pass.area) parts.push_back("area=" + RectText(*pass.area));
  if (pass.implicit_samples > 1)
    parts.push_back(fmt::format("{} implicit samples", pass.implicit_samples));
  if (std::optional<Clear> clear = LoadClearOf(pass)) {
    clear->rect.reset();
    parts.push_back("loading by " + ClearText(*clear));
  }
  return fmt::format("begin_pass on {}", fmt::join(parts, ", "));
}

std::string EndText(const Frame& frame, const BeginPass& pass) {
  std::string text = "end_pass";
  for (const Plane plane : ValuesOf<Plane>()) {
    const std::optional<Attachment>& each = pass[plane];
    if (!each) continue;
    const bool discards = each->store == StoreOp::kDiscard;
    if (each->resolve || (pass.implicit_samples > 1 && !discards)) {
      text += fmt::format(", resolving {} by {} to {}", plane, each->resolve_mode,
                          ViewText(frame, each->resolve.value_or(each->view)));
    }
    if (discards) text += fmt::format(", discarding {}", plane);
  }
  return text;
}

std::string CopyText(const Frame& frame, const CopySurface& copy) {
  return fmt::format("{} of {} from {} at {} to {} at {}{}{}", copy.call, PlanesText(copy.planes),
                     ViewText(frame, copy.from), RectText(copy.from_rect), ViewText(frame, copy.to),
                     RectText(copy.to_rect), copy.mirror_x ? ", mirrored in x" : "",
                     copy.mirror_y ? ", mirrored in y" : "");
}

bool IsOfPlainTarget(const Frame& frame, const Capture& capture) {
  return !capture.from && frame.target.samples == 1;
}

std::string CaptureText(const Frame& frame, const Capture& capture) {
  std::string text = fmt::format("capture \"{}\"", capture.name);
  if (!IsOfPlainTarget(frame, capture))
    text += " of " + SliceText(frame, SliceOf(capture, Plane::kColor));
  if (capture.direct) text += ", read directly";
  if (capture.way != Readback::kUsual) text += fmt::format(", by {} readback", capture.way);
  return text;
}

std::string FetchText(const Frame& frame, const Fetch& fetch) {
  std::string text = fmt::format("fetch=({} of {}, as {}", fetch.plane,
                                 SliceText(frame, SliceOf(fetch)), fetch.use);
  if (fetch.dx != 0 || fetch.dy != 0) text += fmt::format(", offset {},{}", fetch.dx, fetch.dy);
  if (fetch.swizzle != kNoSwizzle)
    text += fmt::format(", swizzle {}", fmt::join(fetch.swizzle, ","));
  if (fetch.use == FetchUse::kLitShare)
    text += fmt::format(", radius {}, lit {}", fetch.radius, fetch.lit);
  return text + (fetch.input_attachment ? ", input attachment)" : ")");
}

}  // namespace

std::string SliceText(const Frame& frame, const Slice& slice) {
  std::string text = ViewText(frame, {slice.surface, slice.level, slice.layer});
  const int samples = SurfaceOf(frame, slice.surface).samples;
  if (slice.sample >= samples) {
    text += fmt::format(" implicit sample {}", slice.sample - samples);
  } else if (samples > 1) {
    text += fmt::format(" sample {}", slice.sample);
  }
  return text;
}

std::string PixelText(const Frame& frame, const Capture& capture, PixelPlace pixel) {
  std::string text = fmt::format("{},{}", pixel.x, pixel.y);
  if (!IsOfPlainTarget(frame, capture))
    text += " of " + SliceText(frame, SliceOf(capture, Plane::kColor));
  return text;
}

std::string SurfaceText(const Frame& frame, SurfaceId id, DepthFormat own_format) {
  const Surface surface = SurfaceOf(frame, id);
  std::string text = fmt::format("{}x{}, ", surface.width, surface.height);
  if (surface.kind == SurfaceKind::kColor) {
    text += "color";
  } else {
    text += NameOf(surface.depth_format.value_or(own_format));
    if (!surface.depth_format) text += " (the device's own format)";
  }
  if (surface.samples > 1) text += fmt::format(", {} samples", surface.samples);
  if (surface.levels > 1) text += fmt::format(", {} levels", surface.levels);
  if (surface.layers > 1) text += fmt::format(", {} layers", surface.layers);
  if (id < 0 && frame.target.window) text += ", a window";
  if (id >= 0 && frame.surfaces[id].texels.planes() != Planes{}) text += ", made with texels";
  return text;
}

std::string CommandText(const Playback& playback, const Command& command) {
  using Text = std::string;
  const Frame& frame = playback.frame();
  return std::visit(
      Overloaded{
          [](const Clear& clear) { return ClearText(clear); },
          [](const SetState&) { return Text("set_state"); },
          [](const Draw& draw) {
            return fmt::format("draw of {} triangle{}", draw.count / 3, draw.count == 3 ? "" : "s");
          },
          [](const UpdateBuffer& update) {
            return fmt::format("update_buffer {}, {}", static_cast<int>(update.buffer),
                               update.mode);
          },
          [](const UpdateTexture& update) {
            return fmt::format("update_texture {}", static_cast<int>(update.texture));
          },
          [&](const BeginPass& pass) { return BeginText(frame, pass); },
          [&](const EndPass&) { return EndText(frame, playback.pass()); },
          [&](const CopySurface& copy) { return CopyText(frame, copy); },
          [&](const UpdateSurface& update) {
            return fmt::format("upload of {} to {} at {}", PlanesText(update.texels.planes()),
                               ViewText(frame, update.to), RectText(update.rect()));
          },
          [&](const DiscardSurface& discard) {
            return fmt::format("discard of {} of {}", PlanesText(discard.planes),
                               ViewText(frame, discard.view));
          },
          [](const BreakPass&) { return Text("break_pass"); },
          [&](const EndFrame&) {
            return Text(frame.target.window ? "end_frame, presenting the window" : "end_frame");
          },
          [](const ResetDevice& reset) {
            return Text(reset.lost ? "reset_device, lost" : "reset_device");
          },
          [](const Marker& marker) { return "marker \"" + PrintableLine(marker.name) + "\""; },
          [&](const Capture& capture) { return CaptureText(frame, capture); }},
      command);
}

std::string StateText(const Frame& frame, const State& state, const State& other) {
  const FieldSet differing = Differences(state, other);
  std::vector<std::string> fields;
  for (const Field field : kFields) {
    if (!differing[field]) continue;
    const bool fetches = state.fetch && FieldName(field) == "fetch";
    fields.push_back(fetches ? FetchText(frame, *state.fetch) : FieldText(field, state));
  }
  return fmt::to_string(fmt::join(fields, " "));
}

}  // namespace gnomon
