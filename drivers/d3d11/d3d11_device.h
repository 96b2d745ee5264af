#pragma once

#include <memory>
#include <string>

#include "drivers/common/device.h"

namespace gnomon::d3d11 {

// The name is an adapter's number, "warp", or empty for the default adapter.
std::unique_ptr<Device> OpenD3d11Device(const std::string& name);

}  // namespace gnomon::d3d11
