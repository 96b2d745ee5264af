#include "conformance/tools/diagnosis/script.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "reference/frame/playback.h"
#include "reference/raster/plain/clip.h"

namespace gnomon {
namespace {

void ReadCorners(const Playback& playback, const Draw& draw, Step& step) {
  const VertexFetch fetch(playback, draw);
  const State& state = playback.state();
  for (std::size_t corner = 0; corner < draw.count; ++corner) {
    std::ranges::transform(Transform(state.matrix, fetch.Position(fetch.VertexAt(corner))),
                           step.corners.emplace_back().begin(),
                           [](double value) { return static_cast<float>(value); });
  }
  if (!state.index_buffer) return;
  const BufferData& indices = playback.buffer(*state.index_buffer);
  step.index_bits = std::holds_alternative<std::vector<std::uint32_t>>(indices) ? 32 : 16;
}

template <class Index>
BufferData IndicesInOrder(std::size_t count) {
  std::vector<Index> indices(count);
  std::iota(indices.begin(), indices.end(), Index{0});
  return indices;
}

void BindCorners(const Step& step, Frame& frame, State& state) {
  const auto add = [&](BufferData data) {
    frame.buffers.push_back({std::move(data)});
    return static_cast<BufferId>(frame.buffers.size() - 1);
  };
  std::vector<float> floats;
  for (const Float4& corner : step.corners)
    floats.insert(floats.end(), corner.begin(), corner.end());
  state.vertex_buffer = add(std::move(floats));
  state.layout = {};
  state.index_buffer.reset();
  if (step.index_bits == 16)
    state.index_buffer = add(IndicesInOrder<std::uint16_t>(step.corners.size()));
  if (step.index_bits == 32)
    state.index_buffer = add(IndicesInOrder<std::uint32_t>(step.corners.size()));
}

bool IsIdle(const Command& command) {
  const auto* clear = std::get_if<Clear>(&command);
  return std::holds_alternative<SetState>(command) ||
         (clear != nullptr && !clear->color && !clear->depth && !clear->stencil);
}

}  // namespace

Script ScriptOf(const Frame& frame) {
  Script script{WithoutCommands(frame)};
  Playback playback(frame);
  bool just_set = false;
  for (const Command& command : frame.commands) {
    const bool sets = std::holds_alternative<SetState>(command);
    if (sets && just_set)
      script.steps.push_back({SetState{}, playback.state(), playback.bound().bounds()});
    playback.Apply(command);
    const bool follows_set = std::exchange(just_set, sets);
    if (sets) continue;
    Step& step =
        script.steps.emplace_back(Step{.command = command, .bounds = playback.bound().bounds()});
    const auto* draw = std::get_if<Draw>(&command);
    if (follows_set || draw != nullptr || std::holds_alternative<Clear>(command))
      step.state = playback.state();
    if (draw != nullptr) ReadCorners(playback, *draw, step);
  }
  return script;
}

Frame FrameOf(const Script& script) {
  std::vector<const Step*> order;
  for (const Step& step : script.steps) {
    if (!step.absent)
      order.insert(order.end() - (step.goes_first && !order.empty() ? 1 : 0), &step);
  }
  Frame frame = script.shell;
  State sent;
  for (const Step* step : order) {
    if (step->after_break) frame.commands.emplace_back(BreakPass{});
    State state = step->state.value_or(sent);
    if (step->from_corners) BindCorners(*step, frame, state);
    if (state != sent) frame.commands.emplace_back(SetState{sent = state});
    if (step->from_corners) {
      frame.commands.emplace_back(Draw{.count = static_cast<std::uint32_t>(step->corners.size())});
    } else if (!IsIdle(step->command)) {
      frame.commands.push_back(step->command);
    }
    if (step->spoils) frame.commands.emplace_back(*step->spoils);
  }
  return frame;
}

void DrawCorners(Step& step, std::vector<Float4> corners) {
  step.command = Draw{.count = static_cast<std::uint32_t>(corners.size())};
  step.corners = std::move(corners);
  step.from_corners = true;
  step.state->shader = Shader::kFlat;
  step.state->matrix = kIdentity;
}

void TurnOver(std::vector<Float4>& corners) {
  for (std::size_t i = 0; i < corners.size(); i += 3) std::swap(corners[i + 1], corners[i + 2]);
}

std::vector<Float4> WholeView(float first_depth, float last_depth) {
  const Float4 top_left{-1, 1, first_depth, 1};
  const Float4 bottom_right{1, -1, last_depth, 1};
  const float middle = (first_depth + last_depth) / 2;
  return {top_left, {-1, -1, middle, 1}, bottom_right, top_left, bottom_right, {1, 1, middle, 1}};
}

}  // namespace gnomon
