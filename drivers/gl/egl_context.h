#pragma once

#include <cstdint>
#include <memory>

#include "drivers/gl/context.h"
#include "drivers/gl/egl_display.h"

namespace gnomon::gl {

enum class ClientApi : std::uint8_t { kOpenGl, kOpenGlEs };

// Of the highest version that is compatible with the floor. It keeps the display alive.
std::unique_ptr<Context> NewEglContext(std::shared_ptr<const EglDisplay> display, ClientApi api);

}  // namespace gnomon::gl
