#pragma once

#include <memory>
#include <string>

#include "drivers/common/device.h"
#include "drivers/gl/egl_context.h"

namespace gnomon::gl {

// The name is empty for the best device, a number for EGL's device of that index, or one of Mesa's
// renderers llvmpipe, softpipe and zink, for which this sets Mesa's variables in the process.
std::unique_ptr<Device> OpenEglDevice(const std::string& name, ClientApi api);

}  // namespace gnomon::gl
