#pragma once

#include <memory>

#include "reference/shadow/shadow_server.h"

namespace gnomon {

// Shadows by closed volumes, extruded from the light and counted in the stencil buffer.
std::unique_ptr<ShadowServer> MakeStencilVolumeServer();

}  // namespace gnomon
