#pragma once

#include <memory>

#include "drivers/common/device.h"

namespace gnomon {

// Tries the device's direct stencil readback once. If it is right, every capture becomes direct.
// If not, only those that ask for it are, so a broken readback fails its own case and no other.
std::unique_ptr<Device> PreferDirectReadback(std::unique_ptr<Device> device);

}  // namespace gnomon
