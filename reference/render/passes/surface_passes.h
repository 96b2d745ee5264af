// The passes that draw the objects themselves.
#pragma once

#include "reference/render/passes/pass.h"

namespace gnomon {

// Draws ambient and emissive colour, and glows. For the opaque layer it first clears the target,
// and writes depth. A transparent layer is blended, once at each pixel where its depth stands.
void AddAmbientPass(const PassContext& context);

// Adds the light, times each object's opacity, where the stencil is 0. It spoils the stencil.
void AddLightPass(const PassContext& context, std::size_t light);

// Moves the depth behind every volume where the stencil is 0. Volumes would otherwise be counted
// there, as if a wall stood at the far distance.
void PushBackgroundBehindVolumes(Frame& frame);

}  // namespace gnomon
