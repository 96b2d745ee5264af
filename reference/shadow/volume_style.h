#pragma once

#include <cstdint>
#include <optional>

#include "reference/frame/state.h"

namespace gnomon {

enum class VolumeDisplay : std::uint8_t {
  kHidden,
  kTranslucent,  // Its surface is blended over the finished image.
  kStencil,      // Leaving it does not decrement, so all that is seen through it reads as shadow.
};

// How one caster's volume is made and shown.
struct VolumeStyle {
  // Each vertex moves this far from the light, in the world's units, and the far caps are flat
  // between the moved vertices. It is positive; none is infinity.
  std::optional<double> distance{};
  VolumeDisplay display = VolumeDisplay::kHidden;
  Float4 color{1, 1, 1, 0.25F};  // For kTranslucent; alpha is the opacity of each surface.
};

}  // namespace gnomon
