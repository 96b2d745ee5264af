// Objects that take one level of light all over: sprites, lamps and the sky.
#pragma once

#include <vector>

#include "reference/render/passes/pass.h"

namespace gnomon {

// Runs the passes in order. For a light with a radius, it confines their draws by the scissor and
// the depth bounds that the scene asks for, or drops them if the light reaches nothing in view.
LightPass WithinLightBounds(std::vector<LightPass> passes);

// Hides them from the lists' passes, but for those that lay the opaque depth.
void LeaveOutObjectsWithOneLevel(PassLists& lists);

// Draws those of the layer, where their depth stands. It spoils the stencil.
void AddObjectsWithOneLevel(const PassContext& context);

}  // namespace gnomon
