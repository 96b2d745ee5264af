#pragma once

#include <map>
#include <utility>

#include "drivers/d3d9/api.h"

namespace gnomon::d3d9 {

// Throws Unsupported if the frame has a blit that StretchRect does not take.
void RequireCallsFor(const Frame& frame);

// A frame's render targets and depth surfaces. They must not outlive a reset.
class Surfaces {
 public:
  // A window is the device's back buffer and automatic depth surface, which must be set.
  Surfaces(IDevice& device, const Frame& frame);

  ISurface& operator[](const SurfaceView& view) const { return *surfaces_.at(view.surface).Get(); }

  // A render target that is none of the frame's.
  ISurface& Spare(const Rect& bounds);

  // Of a render target, and outside a scene.
  Image<Rgba8> Read(ISurface& color, const Rect& bounds) const;

 private:
  IDevice& device_;
  std::map<SurfaceId, ComPtr<ISurface>> surfaces_;
  std::map<std::pair<int, int>, ComPtr<ISurface>> spares_;
};

}  // namespace gnomon::d3d9
