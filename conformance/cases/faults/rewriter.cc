#include "conformance/cases/faults/rewriter.h"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <utility>

#include "reference/base/input_error.h"
#include "reference/frame/api_rules.h"
#include "reference/frame/validate.h"
#include "reference/frame/validate_surfaces.h"

namespace gnomon {
namespace {

template <class Check>
bool IsAccepted(const Check& check) {
  try {
    check();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

bool IsValid(const Frame& frame) {
  return IsAccepted([&] { Validate(frame); });
}

void DropInvalidDraws(Frame& frame) {
  const std::vector<std::size_t> invalid = InvalidDraws(frame);
  for (const std::size_t index : std::views::reverse(invalid)) {
    frame.commands.erase(frame.commands.begin() + static_cast<std::ptrdiff_t>(index));
  }
}

Rewriter::Rewriter(const Frame& frame) : playback_(frame), result_(WithoutCommands(frame)) {}

Frame Rewriter::Rewrite(const Frame& frame, const Step& step) {
  Rewriter rewriter(frame);
  for (const Command& command : frame.commands) {
    rewriter.playback_.Apply(command);
    ++rewriter.next_;
    step(rewriter, command);
  }
  Frame& result = rewriter.result_;
  if (result.commands == frame.commands || IsValid(result)) return std::move(result);
  const bool mended = IsAccepted([&] {
    // Draws can be checked only in valid passes.
    for (const Command& command : result.commands) {
      if (const auto* pass = std::get_if<BeginPass>(&command)) CheckUse(result, *pass);
    }
    DropInvalidDraws(result);
    Validate(result);
  });
  if (!mended) return frame;
  return std::move(result);
}

bool Rewriter::PassAllows(const State& state) {
  const Rect bounds = playback_.bound().bounds();
  if (!IsInside(state.scissor, bounds) || !IsInside(state.viewport.value_or(bounds), bounds))
    return false;
  const SetState own{asked()};
  playback_.Apply(SetState{state});
  const bool allowed = IsAccepted([&] { CheckDrawInPass(playback_); });
  playback_.Apply(own);
  return allowed;
}

void Rewriter::Send(const State& state) {
  if (state != sent_) result_.commands.emplace_back(SetState{sent_ = state});
}

void Rewriter::Add(const Command& command) {
  if (ObeysState(command)) Send(asked());
  if (const auto* set = std::get_if<SetState>(&command)) sent_ = set->state;
  result_.commands.push_back(command);
}

void Rewriter::Add(const State& state, const Draw& draw) {
  Send(state == asked() || PassAllows(state) ? state : asked());
  result_.commands.emplace_back(draw);
}

BufferId Rewriter::AddBuffer(Buffer buffer) {
  result_.buffers.push_back(std::move(buffer));
  return static_cast<BufferId>(result_.buffers.size() - 1);
}

std::vector<float> Rewriter::Vertices(const Draw& draw, std::size_t triangle) const {
  const VertexFetch fetch(playback_, draw);
  const std::span floats(std::get<std::vector<float>>(playback_.buffer(asked().vertex_buffer)));
  std::vector<float> vertices;
  for (std::size_t corner = 3 * triangle; corner < 3 * triangle + 3; ++corner) {
    std::ranges::copy(floats.subspan(fetch.StartOf(fetch.VertexAt(corner)), asked().layout.stride),
                      std::back_inserter(vertices));
  }
  return vertices;
}

void Rewriter::Add(State state, std::vector<float> vertices) {
  if (vertices.empty()) return;
  Draw draw{.count = static_cast<std::uint32_t>(vertices.size() / state.layout.stride)};
  const ShaderCall* call = ShaderCallOf(frame().commands[next_ - 1]);
  if (call != nullptr && state.layout == asked().layout) draw.shader = *call;
  state.vertex_buffer = AddBuffer({std::move(vertices)});
  state.index_buffer.reset();
  Add(state, draw);
}

}  // namespace gnomon
