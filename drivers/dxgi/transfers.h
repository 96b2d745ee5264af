// What Direct3D 11 and 12 both need to know of a frame's transfers.
#pragma once

#include <dxgiformat.h>

#include <functional>

#include "reference/frame/captures.h"
#include "reference/frame/frame.h"

namespace gnomon::dxgi {

// Whether both rectangles are all of their levels.
bool CopiesWholeLevels(const Frame& frame, const CopySurface& copy);

// For a plane that the pass resolves.
CopySurface ResolveOf(const Frame& frame, const BeginPass& pass, Plane plane);

// Whether a shader reads the surface, for a draw or for ReadSample.
bool IsFetched(const Frame& frame, SurfaceId id);

// No call copies one of several samples, so a shader does. `cover` draws the state over a spare
// target of the capture's size and that format, which has four bytes a pixel, and reads it back.
CapturedPlanes ReadSample(const Frame& frame, const Capture& capture,
                          const std::function<Image<Rgba8>(DXGI_FORMAT, const State&)>& cover);

}  // namespace gnomon::dxgi
