#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "reference/frame/frame.h"

namespace gnomon {

// For blending, which would otherwise leave the image translucent.
inline constexpr auto kAllButAlpha = static_cast<ColorMask>(0b0111);

// Each returns the new buffer's number. Indices take 16 bits if they fit.
BufferId AddVertexBuffer(std::vector<float> floats, std::vector<Buffer>& buffers);
BufferId AddPositionBuffer(std::span<const Float4> positions, std::vector<Buffer>& buffers);
BufferId AddIndexBuffer(std::span<const std::uint32_t> indices, std::vector<Buffer>& buffers);

void AddDraw(const State& state, std::size_t first_corner, std::size_t corners,
             std::vector<Command>& commands);

// Commands with the buffers that they use, numbered from 0.
struct FramePart {
  std::vector<Buffer> buffers{};
  std::vector<Command> commands{};
  // Static buffers that other parts may hold too. A frame needs only one copy of each.
  std::set<int> shared{};
};

// Moves the part to the end of the frame, and renumbers the buffers that its states name.
void Append(FramePart part, Frame& frame);

}  // namespace gnomon
