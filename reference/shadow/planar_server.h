#pragma once

#include <memory>

#include "reference/shadow/shadow_server.h"

namespace gnomon {

// Shadows by casters flattened onto each plane of the attached receivers. A pass leaves 1 in the
// stencil wherever a visible receiver is shadowed, however many triangles overlap there. It reads
// no ShadowOptions and no VolumeStyle.
std::unique_ptr<ShadowServer> MakePlanarServer();

}  // namespace gnomon
