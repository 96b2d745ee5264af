#pragma once

#include <vector>

#include "reference/render/passes/pass.h"

namespace gnomon {

// Runs the passes in order. For a light with a radius, it confines their draws by the scissor and
// the depth bounds that the scene asks for, or drops them if the light reaches nothing in view.
LightPass WithinLightBounds(std::vector<LightPass> passes);

}  // namespace gnomon
