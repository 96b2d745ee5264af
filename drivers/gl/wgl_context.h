#pragma once

#include "drivers/gl/context.h"

namespace gnomon::gl {

// Contexts on a hidden window, from the driver that Windows picks for it. Throws the reason if
// there is none.
ContextFactory WglContexts();

}  // namespace gnomon::gl
