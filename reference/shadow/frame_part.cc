#include "reference/shadow/frame_part.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace gnomon {

int AddVertexBuffer(std::vector<float> floats, std::vector<Buffer>& buffers) {
  buffers.push_back({std::move(floats)});
  return static_cast<int>(buffers.size()) - 1;
}

int AddIndexBuffer(std::span<const std::uint32_t> indices, std::vector<Buffer>& buffers) {
  // 0xffff itself restarts a primitive on some APIs.
  if (std::ranges::all_of(indices, [](std::uint32_t index) { return index < 0xffff; })) {
    buffers.push_back({std::vector<std::uint16_t>(indices.begin(), indices.end())});
  } else {
    buffers.push_back({std::vector<std::uint32_t>(indices.begin(), indices.end())});
  }
  return static_cast<int>(buffers.size()) - 1;
}

void AddDraw(const State& state, std::size_t first_corner, std::size_t corners,
             std::vector<Command>& commands) {
  commands.emplace_back(SetState{state});
  commands.emplace_back(Draw{.first = static_cast<std::uint32_t>(first_corner),
                             .count = static_cast<std::uint32_t>(corners)});
}

void Append(FramePart part, Frame& frame) {
  const int first_buffer = static_cast<int>(frame.buffers.size());
  for (Command& command : part.commands) {
    if (auto* set = std::get_if<SetState>(&command)) {
      set->state.vertex_buffer += first_buffer;
      if (set->state.index_buffer) *set->state.index_buffer += first_buffer;
    }
  }
  std::ranges::move(part.buffers, std::back_inserter(frame.buffers));
  std::ranges::move(part.commands, std::back_inserter(frame.commands));
}

}  // namespace gnomon
