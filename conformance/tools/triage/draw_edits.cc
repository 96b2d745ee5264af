#include "conformance/tools/triage/frame_edits.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <limits>
#include <utility>

#include "conformance/cases/faults/rewriter.h"
#include "reference/raster/plain/clip.h"

namespace gnomon {
namespace {

using DrawEdit = std::function<void(Rewriter&, const Draw&, std::size_t command)>;

Frame EditDraws(const Frame& frame, const DrawEdit& edit) {
  return Rewriter::Rewrite(frame, [&](Rewriter& r, const Command& command) {
    if (const auto* draw = std::get_if<Draw>(&command)) {
      edit(r, *draw, frame.commands.size() - r.rest().size() - 1);
    } else {
      r.Add(command);
    }
  });
}

void DrawByIndices(Rewriter& r, Draw draw, std::span<const TrianglePlace> kept) {
  const VertexFetch fetch(r.playback(), draw);
  std::vector<std::uint32_t> indices;
  for (const TrianglePlace& id : kept) {
    for (std::size_t corner = 3 * id.triangle; corner < 3 * id.triangle + 3; ++corner) {
      indices.push_back(static_cast<std::uint32_t>(fetch.VertexAt(corner) - draw.base_vertex));
    }
  }
  State state = r.asked();
  const bool wide = state.index_buffer
                        ? std::holds_alternative<std::vector<std::uint32_t>>(
                              r.playback().buffer(*state.index_buffer))
                        : std::ranges::max(indices) >= std::numeric_limits<std::uint16_t>::max();
  draw.first = 0;
  draw.count = static_cast<std::uint32_t>(indices.size());
  state.index_buffer =
      r.AddBuffer({wide ? BufferData(indices)
                        : BufferData(std::vector<std::uint16_t>(indices.begin(), indices.end()))});
  r.Add(state, draw);
}

VertexLayout TightLayout(const State& state, int position_size, int varyings) {
  VertexLayout layout{.stride = position_size, .position_size = position_size};
  const auto append = [&](int size) { return std::exchange(layout.stride, layout.stride + size); };
  if (UsesVertexColor(state.shader)) layout.color = append(4);
  if (TextureCount(state.shader) > 0) layout.uv0 = append(2);
  if (TextureCount(state.shader) > 1) layout.uv1 = append(2);
  append(varyings);
  return layout;
}

void DrawOwnVertices(Rewriter& r, const Draw& draw, Space space) {
  State state = r.asked();
  const bool transform = space == Space::kClip;
  const int varyings = draw.shader ? draw.shader->varyings : 0;
  state.layout = TightLayout(state, transform ? 4 : state.layout.position_size, varyings);
  const int attributes = state.layout.stride - state.layout.position_size - varyings;

  const VertexFetch fetch(r.playback(), draw);
  const auto& source = std::get<std::vector<float>>(r.playback().buffer(state.vertex_buffer));
  std::vector<float> floats;
  for (std::size_t corner = 0; corner < draw.count; ++corner) {
    const std::size_t vertex = fetch.VertexAt(corner);
    if (transform) {
      for (const double value : Transform(state.matrix, fetch.Position(vertex))) {
        floats.push_back(static_cast<float>(value));
      }
    } else {
      std::copy_n(&source[fetch.StartOf(vertex) + r.asked().layout.position],
                  state.layout.position_size, std::back_inserter(floats));
    }
    std::copy_n(fetch.AttributesOf(vertex).begin(), attributes, std::back_inserter(floats));
    std::ranges::copy(fetch.VaryingsOf(vertex), std::back_inserter(floats));
  }
  if (transform) {
    state.matrix = kIdentity;
    if (state.shader == Shader::kExtrude) state.shader = Shader::kFlat;
  }

  Draw packed{.count = draw.count, .shader = draw.shader};
  if (packed.shader) packed.shader->first_varying = state.layout.stride - varyings;
  Buffer buffer{std::move(floats)};
  if (buffer != r.frame().buffers[state.vertex_buffer]) {
    state.vertex_buffer = r.AddBuffer(std::move(buffer));
  }
  state.index_buffer.reset();
  r.Add(state, packed);
}

}  // namespace

std::vector<TrianglePlace> TrianglesOf(const Frame& frame) {
  std::vector<TrianglePlace> ids;
  for (std::size_t command = 0; command < frame.commands.size(); ++command) {
    const auto* draw = std::get_if<Draw>(&frame.commands[command]);
    for (std::size_t i = 0; draw != nullptr && i < draw->count / 3; ++i)
      ids.push_back({command, i});
  }
  return ids;
}

Frame WithTriangles(const Frame& frame, std::span<const TrianglePlace> kept) {
  return EditDraws(frame, [&](Rewriter& r, Draw draw, std::size_t command) {
    const std::span<const TrianglePlace> own =
        std::ranges::equal_range(kept, command, {}, &TrianglePlace::command);
    if (own.empty()) return;
    if (own.back().triangle - own.front().triangle >= own.size()) {
      DrawByIndices(r, draw, own);
      return;
    }
    draw.first += static_cast<std::uint32_t>(3 * own.front().triangle);
    draw.count = static_cast<std::uint32_t>(3 * own.size());
    r.Add(draw);
  });
}

Frame StartingAt(const Frame& frame, const PixelEvent& fragment) {
  Playback playback(frame);
  bool in_pass = false;
  for (const Command& command : std::span(frame.commands).first(fragment.command)) {
    playback.Apply(command);
    if (std::holds_alternative<BeginPass>(command)) in_pass = true;
    if (std::holds_alternative<EndPass>(command)) in_pass = false;
  }
  const Binding& binding = playback.binding();
  const PixelValue& found = fragment.before;
  Clear start{.rect = playback.pass().area};
  if (binding.planes.color) {
    std::ranges::transform(found.color, start.color.emplace().begin(),
                           [](std::uint8_t level) { return static_cast<float>(level) / 255; });
  }
  if (binding.planes.depth && !binding.read_only.depth)
    start.depth = static_cast<float>(DepthValue(found.depth, fragment.format));
  if (binding.planes.stencil && !binding.read_only.stencil) start.stencil = found.stencil;

  Frame result = WithoutCommands(frame);
  if (!in_pass) result.commands = {start};
  for (std::size_t i = 0; i < frame.commands.size(); ++i) {
    const Command& command = frame.commands[i];
    const bool lasts = std::holds_alternative<SetState>(command) ||
                       std::holds_alternative<UpdateBuffer>(command) ||
                       std::holds_alternative<UpdateTexture>(command);
    if (in_pass && i == fragment.command)
      result.commands.insert(result.commands.end(), {playback.pass(), start});
    if (lasts || i >= fragment.command) result.commands.push_back(command);
    if (i != fragment.command) continue;
    Draw& draw = std::get<Draw>(result.commands.back());
    const auto skipped = static_cast<std::uint32_t>(3 * fragment.fragment->triangle);
    draw.first += skipped;
    draw.count -= skipped;
  }
  return result;
}

Frame WithOwnVertices(const Frame& frame, std::optional<std::size_t> command, Space space) {
  return EditDraws(frame, [&](Rewriter& r, const Draw& draw, std::size_t place) {
    if (draw.count > 0 && place == command.value_or(place)) {
      DrawOwnVertices(r, draw, space);
    } else {
      r.Add(draw);
    }
  });
}

}  // namespace gnomon
