#include "reference/shadow/frame_part.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace gnomon {

BufferId AddVertexBuffer(std::vector<float> floats, std::vector<Buffer>& buffers) {
  buffers.push_back({std::move(floats)});
  return static_cast<BufferId>(buffers.size() - 1);
}

BufferId AddPositionBuffer(std::span<const Float4> positions, std::vector<Buffer>& buffers) {
  std::vector<float> floats;
  floats.reserve(4 * positions.size());
  for (const Float4& each : positions) floats.insert(floats.end(), each.begin(), each.end());
  return AddVertexBuffer(std::move(floats), buffers);
}

BufferId AddIndexBuffer(std::span<const std::uint32_t> indices, std::vector<Buffer>& buffers) {
  // 0xffff itself restarts a primitive on some APIs.
  if (std::ranges::all_of(indices, [](std::uint32_t index) { return index < 0xffff; })) {
    buffers.push_back({std::vector<std::uint16_t>(indices.begin(), indices.end())});
  } else {
    buffers.push_back({std::vector<std::uint32_t>(indices.begin(), indices.end())});
  }
  return static_cast<BufferId>(buffers.size() - 1);
}

void AddDraw(const State& state, std::size_t first_corner, std::size_t corners,
             std::vector<Command>& commands) {
  commands.emplace_back(SetState{state});
  commands.emplace_back(Draw{.first = static_cast<std::uint32_t>(first_corner),
                             .count = static_cast<std::uint32_t>(corners)});
}

void Append(FramePart part, Frame& frame) {
  std::vector<BufferId> numbers;
  for (Buffer& buffer : part.buffers) {
    const bool shared = part.shared.contains(static_cast<int>(numbers.size()));
    const auto found = shared ? std::ranges::find(frame.buffers, buffer) : frame.buffers.end();
    numbers.push_back(static_cast<BufferId>(found - frame.buffers.begin()));
    if (found == frame.buffers.end()) frame.buffers.push_back(std::move(buffer));
  }
  // A state that is never drawn with may name a buffer that the part lacks.
  const auto renumber = [&](BufferId& buffer) {
    if (std::cmp_less(int{buffer}, numbers.size())) buffer = numbers[buffer];
  };
  for (Command& command : part.commands) {
    if (auto* set = std::get_if<SetState>(&command)) {
      renumber(set->state.vertex_buffer);
      if (set->state.index_buffer) renumber(*set->state.index_buffer);
    }
  }
  std::ranges::move(part.commands, std::back_inserter(frame.commands));
}

}  // namespace gnomon
