#pragma once

#include <cstdint>

#include "drivers/d3d9/api.h"
#include "reference/frame/frame.h"

namespace gnomon::d3d9 {

enum class Canvas : std::uint8_t {
  kTarget,     // The frame's colour, depth and stencil.
  kBitPlanes,  // A spare colour surface, with the frame's depth and stencil.
  kElsewhere,  // The spare colour surface alone.
};

// What is drawn to. It is in the default pool, and so must not outlive a reset.
class Surfaces {
 public:
  Surfaces(IDevice& device, const Target& target);

  // Also makes the viewport and the scissor rectangle the whole target.
  void Bind(Canvas canvas);

  // Both are about the bound colour surface, and are for outside a scene.
  Image<Rgba8> ReadColor() const;
  void Finish() const;

 private:
  IDevice& device_;
  Target target_;
  ComPtr<ISurface> color_;
  ComPtr<ISurface> spare_;
  ComPtr<ISurface> depth_;
  ISurface* bound_ = nullptr;
};

}  // namespace gnomon::d3d9
