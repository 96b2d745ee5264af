#pragma once

#include "reference/render/passes/pass.h"

namespace gnomon {

// Draws each object in the colour of its number, and captures that as "selection". Numbers count
// from 1 in the order of PlaceObjects, and 0 is the background. It spoils the whole target.
void AddSelectionPass(const PassContext& context);

}  // namespace gnomon
