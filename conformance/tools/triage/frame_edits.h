// Edits of a valid frame's target and resources. Each gives a new frame, which the reducer may take
// or leave.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "conformance/tools/triage/history.h"
#include "reference/frame/frame.h"

namespace gnomon {

// Edits of a valid frame's draws. Each gives a new frame, which the reducer may take or leave.
struct TrianglePlace {
  std::size_t command = 0;
  std::size_t triangle = 0;

  friend auto operator<=>(const TrianglePlace&, const TrianglePlace&) = default;
};

std::vector<TrianglePlace> TrianglesOf(const Frame& frame);

// `kept` is sorted. A draw keeps its vertex buffer, and goes if it keeps no triangle.
Frame WithTriangles(const Frame& frame, std::span<const TrianglePlace> kept);

// Has one clear stand for all that comes before a fragment, with the values that it found.
Frame StartingAt(const Frame& frame, const PixelEvent& fragment, DepthFormat format);

enum class Space : std::uint8_t { kObject, kClip };

// Gives one draw, or each, a static buffer of only what it reads, in order and with no indices.
Frame WithOwnVertices(const Frame& frame, std::optional<std::size_t> command, Space space);

// Without the state that nothing is drawn under, and the buffers and textures that nothing names.
// The oracle's captures stay the same.
Frame Tidied(const Frame& frame);

// With 0 for each element of a buffer that no draw reads. The oracle's captures stay the same.
Frame WithUnreadZeroed(Frame frame);

// The same picture on a target of another size.
Frame Resized(Frame frame, int width, int height);

// The part of the picture inside the window, which is inside the target.
Frame Cropped(Frame frame, const Rect& window);

}  // namespace gnomon
