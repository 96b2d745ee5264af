#include "conformance/tools/triage/explanation.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "conformance/judge/finding_text.h"
#include "conformance/tools/report/text.h"
#include "conformance/tools/triage/command_text.h"
#include "conformance/tools/triage/frame_edits.h"
#include "reference/base/enum_format.h"
#include "reference/frame/api_rules.h"
#include "reference/frame/playback.h"

namespace gnomon {
namespace {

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

using Row = std::array<std::string, 9>;

std::string StencilTestText(const State& state, const PixelEvent& event) {
  const TracedFragment& fragment = *event.fragment;
  constexpr std::array kStops{"culled", "scissored", "outside depth bounds", "alpha test fails"};
  if (fragment.fate == Fate::kScissored && fragment.masked) return "sample is masked";
  if (fragment.fate == Fate::kAlphaFail && state.alpha_to_coverage) return "dropped for its alpha";
  if (fragment.fate < Fate::kStencilFail) return kStops[static_cast<std::size_t>(fragment.fate)];
  if (!event.sheet[Plane::kStencil]) return "not attached";
  if (!state.stencil.test) return "off";
  const StencilFace& face = fragment.face;
  if (face.compare == Compare::kAlways) return "always: pass";
  return fmt::format("{} {} {}{}: {}", face.reference, face.compare, event.before.stencil,
                     face.read_mask == 0xff ? "" : fmt::format(" (mask {})", face.read_mask),
                     fragment.fate == Fate::kStencilFail ? "fail" : "pass");
}

std::string DepthTestText(const State& state, const PixelEvent& event) {
  if (!event.sheet[Plane::kDepth]) return "not attached";
  const TracedFragment& fragment = *event.fragment;
  const DepthFormat format = event.format;
  const std::string incoming = DepthText(fragment.depth, format);
  if (fragment.fate < Fate::kDepthFail) return incoming + ": not reached";
  if (!state.depth.test) return incoming + ": off";
  return fmt::format("{} {} {}: {}", incoming, state.depth.compare,
                     DepthText(event.before.depth, format),
                     fragment.fate == Fate::kPass ? "pass" : "fail");
}

// The texels of one event differ only in their sample.
std::string SourcesText(const Frame& frame, const PixelEvent& event) {
  std::vector<std::string> values;
  const SourceTexel& first = event.sources.front();
  for (const auto& [slice, pixel, value, format] : event.sources) {
    if (slice.plane == Plane::kStencil) values.push_back(fmt::to_string(value.stencil));
    if (slice.plane == Plane::kDepth) values.push_back(DepthText(value.depth, format));
    if (slice.plane == Plane::kColor) values.push_back(fmt::to_string(fmt::join(value.color, ",")));
  }
  return fmt::format("reads {} {} at {},{} of {}{}", first.slice.plane, fmt::join(values, " "),
                     first.pixel.x, first.pixel.y, SliceText(frame, first.slice),
                     values.size() > 1 ? " and on" : "");
}

std::string WritesText(const Frame& frame, const PixelEvent& event) {
  const DepthFormat format = event.format;
  std::vector<std::string> parts;
  if (event.before.depth != event.after.depth) {
    parts.push_back(fmt::format("depth {} -> {}", DepthText(event.before.depth, format),
                                DepthText(event.after.depth, format)));
  }
  if (event.before.color != event.after.color) {
    parts.push_back(fmt::format("color {} -> {}", fmt::join(event.before.color, ","),
                                fmt::join(event.after.color, ",")));
  }
  if (!event.sources.empty()) parts.push_back(SourcesText(frame, event));
  return fmt::to_string(fmt::join(parts, "; "));
}

std::string ChangeText(const Frame& frame, const PixelEvent& event) {
  if (event.change == PixelChange::kStart) return "made with";
  if (event.change == PixelChange::kUpload) return "upload";
  if (event.change == PixelChange::kDiscard) return "discard";
  const Command& command = frame.commands[event.command];
  if (const auto* copy = std::get_if<CopySurface>(&command)) return std::string(NameOf(copy->call));
  if (std::holds_alternative<EndPass>(command)) return "resolve";
  if (std::holds_alternative<BeginPass>(command))
    return event.change == PixelChange::kClear ? "load clear" : "load";
  return std::holds_alternative<Clear>(command) ? "clear" : "reset";
}

// Of the event's stencil if it has any, or else of its depth or its colour.
std::string WhereText(const Frame& frame, const PixelEvent& event) {
  std::string text;
  for (const std::optional<Slice>& slice : event.sheet.slices) {
    if (slice) text = SliceText(frame, *slice);
  }
  return fmt::format("{},{} of {}", event.pixel.x, event.pixel.y, text);
}

Row RowOf(const Playback& playback, const PixelEvent& event) {
  const Frame& frame = playback.frame();
  const std::string place =
      event.change == PixelChange::kStart ? "-" : fmt::to_string(event.command);
  const std::string where = WhereText(frame, event);
  const bool discards = event.change == PixelChange::kDiscard;
  std::string stencil;
  if (event.sheet[Plane::kStencil]) {
    stencil = fmt::format("{} -> {}", event.before.stencil,
                          discards ? "any" : fmt::to_string(event.after.stencil));
  }
  std::string writes = WritesText(frame, event);
  if (discards && stencil.empty()) writes = event.sheet[Plane::kDepth] ? "any depth" : "any color";
  if (!event.fragment)
    return {place, where, ChangeText(frame, event), "", "", "", "", stencil, writes};
  const State state = EffectiveState(playback.state(), playback.binding());
  const TracedFragment& fragment = *event.fragment;
  std::string op(fragment.op ? NameOf(*fragment.op) : "");
  if (fragment.op && fragment.face.write_mask != 0xff) {
    op += fmt::format(" (mask {})", fragment.face.write_mask);
  }
  return {place,
          where,
          fmt::to_string(fragment.triangle),
          fragment.front ? "front" : "back",
          StencilTestText(state, event),
          DepthTestText(state, event),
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
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (widths[i] > 0) text += fmt::format("{:{}}", row[i], widths[i] + 2);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

bool IsBlamed(const PixelEvent& event, const std::optional<Culprit>& culprit) {
  return culprit && event.change != PixelChange::kStart && event.command == culprit->command &&
         (!event.fragment || !culprit->triangle || event.fragment->triangle == *culprit->triangle);
}

std::string HistoryText(const Frame& frame, const Explanation& explanation) {
  const std::string pixel = PixelText(frame, explanation.capture, *explanation.pixel);
  if (explanation.history.empty()) return "On the oracle, nothing reaches pixel " + pixel + ".\n";
  std::vector<Row> rows{{"  command", "pixel", "triangle", "facing", "stencil test", "depth test",
                         "operation", "stencil", "also writes"}};
  Playback playback(frame);
  std::size_t applied = 0;
  for (const PixelEvent& event : explanation.history) {
    while (applied < event.command) playback.Apply(frame.commands[applied++]);
    rows.push_back(RowOf(playback, event));
    rows.back().front().insert(0, IsBlamed(event, explanation.culprit) ? "> " : "  ");
  }
  if (std::ranges::all_of(std::span(rows).subspan(1), [&](const Row& row) {
        return row[1].starts_with(pixel) && row[1] == rows[1][1];
      })) {
    for (Row& row : rows) row[1].clear();
  }
  std::string text = fmt::format("Pixel {} on the oracle:\n{}", pixel, TableText(rows));
  if (explanation.culprit && explanation.history.back().command != explanation.culprit->command) {
    text += fmt::format("On the oracle, commands[{}] does not reach this pixel.\n",
                        explanation.culprit->command);
  }
  return text;
}

// The target and each surface.
std::string SurfacesText(const Frame& frame, DepthFormat own_format) {
  constexpr int kMostListed = 16;
  const bool idle = !frame.surfaces.empty() && !frame.target.window && !UsesTarget(frame);
  std::string text = fmt::format(
      "Target:      {}{}\n", idle ? "unused" : SurfaceText(frame, kTargetDepthStencil, own_format),
      frame.api ? fmt::format(", by the rules of {}", *frame.api) : "");
  const auto count = static_cast<int>(frame.surfaces.size());
  for (int id = 0; id < std::min(count, kMostListed); ++id) {
    text += fmt::format("{:13}{}\n", fmt::format("Surface {}:", id),
                        SurfaceText(frame, SurfaceId{id}, own_format));
  }
  if (count > kMostListed) text += fmt::format("             and {} more\n", count - kMostListed);
  if (!frame.paths.empty()) text += fmt::format("Paths:       {}\n", fmt::join(frame.paths, ", "));
  return text;
}

}  // namespace

std::string CulpritText(const Frame& frame, const Culprit& culprit) {
  const Command& command = frame.commands[culprit.command];
  Playback playback(frame);
  std::optional<State> last_drawn;
  std::string span;
  std::string pass;
  for (const Command& earlier : std::span(frame.commands).first(culprit.command)) {
    if (std::holds_alternative<BeginPass>(earlier)) pass = CommandText(playback, earlier);
    if (std::holds_alternative<EndPass>(earlier)) pass.clear();
    playback.Apply(earlier);
    if (std::holds_alternative<Draw>(earlier)) last_drawn = playback.state();
    if (const auto* marker = std::get_if<Marker>(&earlier)) span = PrintableLine(marker->name);
  }
  std::string text =
      fmt::format("First wrong: commands[{}], {}", culprit.command, CommandText(playback, command));
  if (culprit.triangle) text += fmt::format(", at triangle {}", *culprit.triangle);
  if (culprit.wrong_at_start) text += ", even with no command before it";
  playback.Apply(command);
  if (!span.empty() && !std::holds_alternative<Marker>(command)) text += ", in \"" + span + "\"";
  text += fmt::format("\nThen:        {}\n", PrintableLine(culprit.symptom));
  if (!pass.empty()) text += fmt::format("After:       {}\n", pass);
  if (ObeysState(command) || std::holds_alternative<SetState>(command)) {
    const State& state = playback.state();
    text += fmt::format("State:       {}\n",
                        state == State{} ? "default" : StateText(frame, state, {}));
    if (last_drawn && state != *last_drawn) {
      text += fmt::format("Last draw:   had {}\n", StateText(frame, *last_drawn, state));
    }
  }
  if (culprit.stride > 1) {
    text += fmt::format("Note:        earlier commands were probed {} at a time\n", culprit.stride);
  }
  return text;
}

std::string ConditionsText(const Frame& frame, DepthFormat own_format,
                           std::optional<std::size_t> culprit) {
  constexpr std::size_t kMostLines = 16;
  std::vector<std::string> lines;
  Playback playback(frame);
  for (std::size_t i = 0; i < frame.commands.size(); ++i) {
    const Command& command = frame.commands[i];
    const std::string text = CommandText(playback, command);
    playback.Apply(command);
    if (std::holds_alternative<SetState>(command)) continue;
    std::string& line = lines.emplace_back(fmt::format("[{}] {}", i, text));
    if (const auto* draw = std::get_if<Draw>(&command)) line += DrawText(playback, *draw);
    // CulpritText gives that one's state.
    if (ObeysState(command) && i != culprit && playback.state() != State{}) {
      line += ", with " + StateText(frame, playback.state(), {});
    }
  }
  if (const std::size_t count = lines.size(); count > kMostLines) {
    lines.resize(kMostLines - 1);
    lines.push_back(fmt::format("and {} more", count - lines.size()));
  }
  return fmt::format("{}Commands:    {}\n", SurfacesText(frame, own_format),
                     fmt::join(lines, "\n             "));
}

std::string ExplanationText(const Frame& frame, const Explanation& explanation) {
  std::string text;
  if (explanation.culprit) {
    text = CulpritText(frame, *explanation.culprit);
  } else {
    text =
        fmt::format("{} pixel is permitted in {} capture.\n", explanation.pixel ? "This" : "Every",
                    explanation.of_one_capture ? "this" : "every");
  }
  if (!frame.surfaces.empty() || !frame.paths.empty() || frame.target.samples > 1 ||
      frame.target.window) {
    text += SurfacesText(frame, explanation.own_format);
  }
  return explanation.pixel ? text + '\n' + HistoryText(frame, explanation) : text;
}

}  // namespace gnomon
