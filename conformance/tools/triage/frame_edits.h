// Edits of a valid frame. Each gives a new frame, which the reducer may take
// or leave.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "conformance/tools/triage/history.h"
#include "reference/frame/frame.h"

namespace gnomon {

// Below this, a picture shows nothing and a device may take other paths.
inline constexpr int kSmallestSide = 8;

template <class Kind, class Change>
void ForEach(Frame& frame, const Change& change) {
  for (Command& command : frame.commands) {
    if (auto* each = std::get_if<Kind>(&command)) change(*each);
  }
}

struct TrianglePlace {
  std::size_t command = 0;
  std::size_t triangle = 0;

  friend auto operator<=>(const TrianglePlace&, const TrianglePlace&) = default;
};

std::vector<TrianglePlace> TrianglesOf(const Frame& frame);

// `kept` is sorted. A draw keeps its vertex buffer, and goes if it keeps no triangle.
Frame WithTriangles(const Frame& frame, std::span<const TrianglePlace> kept);

// Has one clear stand for all that comes before a fragment, with the values that it found.
Frame StartingAt(const Frame& frame, const PixelEvent& fragment);

enum class Space : std::uint8_t { kObject, kClip };

// Gives one draw, or each, a static buffer of only what it reads, in order and with no indices.
Frame WithOwnVertices(const Frame& frame, std::optional<std::size_t> command, Space space);

// Without the state that nothing is drawn under, and the buffers, textures and surfaces that
// nothing names. The oracle's captures stay the same.
Frame Tidied(const Frame& frame);

// With 0 for each element of a buffer that no draw reads. The oracle's captures stay the same.
Frame WithUnreadZeroed(Frame frame);

// Holds the target and every surface.
Rect LargestBounds(const Frame& frame);

// The same pictures, scaled so that LargestBounds has this size.
Frame Resized(Frame frame, int width, int height);

// The part of the picture inside the window, which is inside the target. The frame has no surfaces.
Frame Cropped(Frame frame, const Rect& window);

// A part of the texels at another size, each from the nearest.
Texels Resampled(const Texels& texels, const Rect& part, int width, int height);

void ForEachView(Frame& frame, const std::function<void(SurfaceView&)>& change);

// With both aspects of a surface where it has one alone.
void AttachOtherAspect(const Frame& frame, BeginPass& pass);

Frame WithoutUnusedSurfaces(Frame frame);
bool UsesTarget(Frame frame);

// Mends the ending of a name such as "end-s2".
void NameForItsSample(const Frame& frame, Capture& capture);

Frame WithSamplesAtMost(Frame frame, int most);

// A view keeps the layer that is so many after its first, or else its last.
Frame WithOneLayerInEachView(Frame frame, int layer);

// Without those of a surface's levels or layers that no view names, at one end.
enum class Unused : std::uint8_t { kLastLevels, kFirstLevels, kLastLayers, kFirstLayers };
Frame Trimmed(Frame frame, SurfaceId id, Unused trim);

// The target takes the surface's shape, and its place.
Frame WithSurfaceAsTarget(Frame frame, SurfaceId id);

// A Clear does what the loads of this BeginPass cleared.
Frame WithClearAfterLoad(Frame frame, std::size_t command);

}  // namespace gnomon
