// z-pass counts from the near plane onwards, so it needs the count there. That is one number only
// while the volume's surface keeps clear of the near rectangle: the near plane's part in view.
#pragma once

#include <optional>

#include "reference/frame/state.h"
#include "reference/shadow/volume.h"

namespace gnomon {

// How many times the volume holds the near rectangle, or none if its surface may cut the rectangle
// on a device that transforms and clips in float32. `outside` is the winding in the image of a
// triangle of the volume that is seen from outside.
std::optional<int> CountAtNearRectangle(const ShadowVolume& volume, const Float4x4& object_to_clip,
                                        Winding outside);

}  // namespace gnomon
