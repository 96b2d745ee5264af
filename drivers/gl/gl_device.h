#pragma once

#include <memory>

#include "drivers/common/device.h"
#include "drivers/gl/context.h"

namespace gnomon::gl {

// The device behind the factory's contexts. Throws the reason if it cannot count in a stencil
// buffer off screen.
std::unique_ptr<Device> OpenGlDevice(ContextFactory new_context);

}  // namespace gnomon::gl
