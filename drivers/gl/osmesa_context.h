#pragma once

#include <memory>

#include "drivers/gl/context.h"

namespace gnomon::gl {

// On the renderer that GALLIUM_DRIVER named when the process made its first one.
std::unique_ptr<Context> NewOsMesaContext(const ContextRequest& request);

}  // namespace gnomon::gl
