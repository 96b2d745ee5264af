#include "conformance/tools/triage/explanation.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "conformance/cases/settings/settings.h"
#include "conformance/judge/finding_text.h"
#include "conformance/tools/report/text.h"
#include "reference/base/enum_format.h"
#include "reference/base/overloaded.h"
#include "reference/frame/api_rules.h"
#include "reference/frame/playback.h"

namespace gnomon {
namespace {

std::string ClearText(const Clear& clear) {
  std::string text = clear.native ? "native clear" : "clear";
  if (clear.color) text += fmt::format(" color={}", fmt::join(*clear.color, ","));
  if (clear.depth) text += fmt::format(" depth={}", *clear.depth);
  if (clear.stencil) text += fmt::format(" stencil={}", *clear.stencil);
  if (clear.stencil_mask != 0xff) text += fmt::format(" stencil_mask={}", clear.stencil_mask);
  if (const auto& rect = clear.rect) {
    text += fmt::format(" rect={}x{}+{}+{}", rect->width, rect->height, rect->x, rect->y);
  }
  return text;
}

std::string CommandText(const Command& command) {
  using Text = std::string;
  return std::visit(
      Overloaded{
          [](const Clear& clear) { return ClearText(clear); },
          [](const SetState&) { return Text("set_state"); },
          [](const Draw& draw) {
            return fmt::format("draw of {} triangle{}", draw.count / 3, draw.count == 3 ? "" : "s");
          },
          [](const UpdateBuffer& update) {
            return fmt::format("update_buffer {}, {}", update.buffer, update.mode);
          },
          [](const UpdateTexture& update) {
            return fmt::format("update_texture {}", update.texture);
          },
          [](const BeginPass&) { return Text("begin_pass"); },
          [](const EndPass&) { return Text("end_pass"); },
          [](const CopySurface&) { return Text("copy_surface"); },
          [](const UpdateSurface&) { return Text("update_surface"); },
          [](const DiscardSurface&) { return Text("discard_surface"); },
          [](const BreakPass&) { return Text("break_pass"); },
          [](const EndFrame&) { return Text("end_frame"); },
          [](const ResetDevice& reset) {
            return Text(reset.lost ? "reset_device, lost" : "reset_device");
          },
          [](const Marker& marker) { return "marker \"" + PrintableLine(marker.name) + "\""; },
          [](const Capture& capture) {
            return "capture \"" + capture.name + (capture.direct ? "\", read directly" : "\"");
          }},
      command);
}

std::string StateText(const State& state, const State& other) {
  const FieldSet differing = Differences(state, other);
  std::vector<std::string> fields;
  for (const Field field : kFields) {
    if (differing[field]) fields.push_back(FieldText(field, state));
  }
  return fmt::to_string(fmt::join(fields, " "));
}

// Where a draw's vertices come from, if that is not the plainest way, and their positions if few.
std::string DrawText(const Playback& playback, const Draw& draw) {
  constexpr std::uint32_t kMostCorners = 6;
  const State& state = playback.state();
  const std::vector<Buffer>& buffers = playback.frame().buffers;
  std::string text;
  const VertexFetch fetch(playback, draw);
  for (std::uint32_t i = 0; draw.count <= kMostCorners && i < draw.count; ++i) {
    text += fmt::format("{}({})", i == 0 ? " at " : " ",
                        fmt::join(fetch.Position(fetch.VertexAt(i)), ","));
  }
  for (const auto& [name, value] :
       {std::pair{"first", draw.first}, std::pair{"base_vertex", draw.base_vertex},
        std::pair{"vertex_offset", draw.vertex_offset}}) {
    if (value != 0) text += fmt::format(", {}={}", name, value);
  }
  if (const BufferUsage usage = buffers[state.vertex_buffer].usage; usage != BufferUsage::kStatic) {
    text += fmt::format(", {} vertices", usage);
  }
  if (state.index_buffer) {
    const Buffer& indices = buffers[*state.index_buffer];
    const bool wide = std::holds_alternative<std::vector<std::uint32_t>>(indices.data);
    text += fmt::format(", {} {}-bit indices", indices.usage, wide ? 32 : 16);
  }
  return text;
}

using Row = std::array<std::string, 8>;

std::string StencilTestText(const State& state, const PixelEvent& event) {
  const TracedFragment& fragment = *event.fragment;
  constexpr std::array kStops{"culled", "scissored", "outside depth bounds", "alpha test fails"};
  if (fragment.fate < Fate::kStencilFail) return kStops[static_cast<std::size_t>(fragment.fate)];
  if (!state.stencil.test) return "off";
  const StencilFace& face = fragment.face;
  if (face.compare == Compare::kAlways) return "always: pass";
  return fmt::format("{} {} {}{}: {}", face.reference, face.compare, event.before.stencil,
                     face.read_mask == 0xff ? "" : fmt::format(" (mask {})", face.read_mask),
                     fragment.fate == Fate::kStencilFail ? "fail" : "pass");
}

std::string DepthTestText(const State& state, const PixelEvent& event, DepthFormat format) {
  const TracedFragment& fragment = *event.fragment;
  const std::string incoming = DepthText(fragment.depth, format);
  if (fragment.fate < Fate::kDepthFail) return incoming + ": not reached";
  if (!state.depth.test) return incoming + ": off";
  return fmt::format("{} {} {}: {}", incoming, state.depth.compare,
                     DepthText(event.before.depth, format),
                     fragment.fate == Fate::kPass ? "pass" : "fail");
}

std::string WritesText(const PixelEvent& event, DepthFormat format) {
  std::vector<std::string> parts;
  if (event.before.depth != event.after.depth) {
    parts.push_back(fmt::format("depth {} -> {}", DepthText(event.before.depth, format),
                                DepthText(event.after.depth, format)));
  }
  if (event.before.color != event.after.color) {
    parts.push_back(fmt::format("color {} -> {}", fmt::join(event.before.color, ","),
                                fmt::join(event.after.color, ",")));
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

Row RowOf(const Playback& playback, const PixelEvent& event, DepthFormat format) {
  const std::string place = fmt::to_string(event.command);
  const std::string stencil = fmt::format("{} -> {}", event.before.stencil, event.after.stencil);
  const std::string writes = WritesText(event, format);
  if (!event.fragment) {
    const bool clear = std::holds_alternative<Clear>(playback.frame().commands[event.command]);
    return {place, clear ? "clear" : "reset", "", "", "", "", stencil, writes};
  }
  const TracedFragment& fragment = *event.fragment;
  std::string op(fragment.op ? NameOf(*fragment.op) : "");
  if (fragment.op && fragment.face.write_mask != 0xff) {
    op += fmt::format(" (mask {})", fragment.face.write_mask);
  }
  return {place,
          fmt::to_string(fragment.triangle),
          fragment.front ? "front" : "back",
          StencilTestText(playback.state(), event),
          DepthTestText(playback.state(), event, format),
          op,
          stencil,
          writes};
}

std::string TableText(std::span<const Row> rows) {
  std::array<std::size_t, std::tuple_size_v<Row>> widths{};
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      text += fmt::format("{:{}}", row[i], widths[i] + 2);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

bool IsBlamed(const PixelEvent& event, const std::optional<Culprit>& culprit) {
  return culprit && event.command == culprit->command &&
         (!event.fragment || !culprit->triangle || event.fragment->triangle == *culprit->triangle);
}

std::string HistoryText(const Frame& frame, const Explanation& explanation) {
  const std::string pixel = fmt::format("{},{}", explanation.pixel->x, explanation.pixel->y);
  if (explanation.history.empty()) return "On the oracle, nothing reaches pixel " + pixel + ".\n";
  std::vector<Row> rows{{"  command", "triangle", "facing", "stencil test", "depth test",
                         "operation", "stencil", "also writes"}};
  Playback playback(frame);
  std::size_t applied = 0;
  for (const PixelEvent& event : explanation.history) {
    while (applied < event.command) playback.Apply(frame.commands[applied++]);
    rows.push_back(RowOf(playback, event, explanation.format));
    rows.back().front().insert(0, IsBlamed(event, explanation.culprit) ? "> " : "  ");
  }
  std::string text = fmt::format("Pixel {} on the oracle:\n{}", pixel, TableText(rows));
  if (explanation.culprit && explanation.history.back().command != explanation.culprit->command) {
    text += fmt::format("On the oracle, commands[{}] does not reach this pixel.\n",
                        explanation.culprit->command);
  }
  return text;
}

}  // namespace

std::string CulpritText(const Frame& frame, const Culprit& culprit) {
  const Command& command = frame.commands[culprit.command];
  std::string text =
      fmt::format("First wrong: commands[{}], {}", culprit.command, CommandText(command));
  if (culprit.triangle) text += fmt::format(", at triangle {}", *culprit.triangle);
  if (culprit.wrong_at_start) text += ", even with no command before it";

  Playback playback(frame);
  std::optional<State> last_drawn;
  std::string span;
  for (const Command& earlier : std::span(frame.commands).first(culprit.command)) {
    playback.Apply(earlier);
    if (std::holds_alternative<Draw>(earlier)) last_drawn = playback.state();
    if (const auto* marker = std::get_if<Marker>(&earlier)) span = PrintableLine(marker->name);
  }
  playback.Apply(command);
  if (!span.empty() && !std::holds_alternative<Marker>(command)) text += ", in \"" + span + "\"";
  text += fmt::format("\nThen:        {}\n", PrintableLine(culprit.symptom));
  if (ObeysState(command) || std::holds_alternative<SetState>(command)) {
    const State& state = playback.state();
    text += fmt::format("State:       {}\n", state == State{} ? "default" : StateText(state, {}));
    if (last_drawn && state != *last_drawn) {
      text += fmt::format("Last draw:   had {}\n", StateText(*last_drawn, state));
    }
  }
  if (culprit.stride > 1) {
    text += fmt::format("Note:        earlier commands were probed {} at a time\n", culprit.stride);
  }
  return text;
}

std::string ConditionsText(const Frame& frame, DepthFormat format,
                           std::optional<std::size_t> culprit) {
  constexpr std::size_t kMostLines = 16;
  std::vector<std::string> lines;
  Playback playback(frame);
  for (std::size_t i = 0; i < frame.commands.size(); ++i) {
    const Command& command = frame.commands[i];
    playback.Apply(command);
    if (std::holds_alternative<SetState>(command)) continue;
    std::string& line = lines.emplace_back(fmt::format("[{}] {}", i, CommandText(command)));
    if (const auto* draw = std::get_if<Draw>(&command)) line += DrawText(playback, *draw);
    // CulpritText gives that one's state.
    if (ObeysState(command) && i != culprit && playback.state() != State{}) {
      line += ", with " + StateText(playback.state(), {});
    }
  }
  if (const std::size_t count = lines.size(); count > kMostLines) {
    lines.resize(kMostLines - 1);
    lines.push_back(fmt::format("and {} more", count - lines.size()));
  }
  return fmt::format("Target:      {}x{}, {}{}{}\nCommands:    {}\n", frame.target.width,
                     frame.target.height, format,
                     frame.target.depth_format ? "" : " (the device's own format)",
                     frame.api ? fmt::format(", by the rules of {}", *frame.api) : "",
                     fmt::join(lines, "\n             "));
}

std::string ExplanationText(const Frame& frame, const Explanation& explanation) {
  std::string text;
  if (explanation.culprit) {
    text = CulpritText(frame, *explanation.culprit);
  } else {
    text = explanation.pixel ? "This pixel is permitted in every capture.\n"
                             : "Every pixel is permitted in every capture.\n";
  }
  return explanation.pixel ? text + '\n' + HistoryText(frame, explanation) : text;
}

}  // namespace gnomon
