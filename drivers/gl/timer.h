#pragma once

#include <memory>

#include "drivers/common/timer_query.h"
#include "drivers/gl/functions.h"

namespace gnomon::gl {

// Null if the context has no timer queries. It must not outlive the context.
std::unique_ptr<TimerQuery> NewTimer(const Functions& gl);

}  // namespace gnomon::gl
