#pragma once

#include <cstddef>

#include "reference/frame/frame.h"
#include "reference/scene/scene.h"

namespace gnomon {

// Draws triangles that an engine's volume may have and gnomon's does not: each side split along its
// other diagonal, and a far cap for every face. They cover the same pixels as the whole volume. The
// scene is one that SurveyFrame has taken, and an object that casts no shadow adds nothing.
void AddOtherVolume(const Scene& scene, const PlacedObject& placed, std::size_t light,
                    StencilOp operation, Frame& frame);

}  // namespace gnomon
