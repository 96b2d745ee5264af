#pragma once

#include <memory>

#include "drivers/gl/session.h"
#include "drivers/protocol/device_info.h"

namespace gnomon::gl {

// Finds what the device has, by its version and extensions and by trials. Throws the reason if it
// cannot count in a stencil buffer off screen.
DeviceInfo Probe(const std::shared_ptr<SessionKeeper>& keeper);

}  // namespace gnomon::gl
