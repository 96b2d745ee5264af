#pragma once

#include <memory>

#include "drivers/common/timer_query.h"
#include "drivers/vulkan/session.h"

namespace gnomon::vulkan {

// Null if the queue has no timestamps. It must not outlive the session.
std::unique_ptr<TimerQuery> NewTimer(Session& session);

}  // namespace gnomon::vulkan
