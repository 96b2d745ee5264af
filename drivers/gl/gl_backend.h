#pragma once

#include <memory>

#include "drivers/common/replayer.h"
#include "drivers/gl/session.h"

namespace gnomon::gl {

// In the keeper's context, or in a new one if the frame needs that. A lean one always takes a new
// context, rests on its initial values, and makes no object that the frame does not use.
std::unique_ptr<Backend> NewGlBackend(std::shared_ptr<SessionKeeper> keeper,
                                      const DeviceProfile& profile, const Playback& playback,
                                      bool lean);

}  // namespace gnomon::gl
