// Objects that take one level of light all over: sprites, lamps and the sky.
#pragma once

#include "reference/render/passes/pass.h"

namespace gnomon {

// Hides them from the lists' passes, but for those that lay the opaque depth.
void LeaveOutObjectsWithOneLevel(PassLists& lists);

// Draws those of the layer, where their depth stands. It spoils the stencil.
void AddObjectsWithOneLevel(const PassContext& context);

}  // namespace gnomon
