#pragma once

#include <memory>

#include "drivers/common/replayer.h"
#include "drivers/gl/session.h"

namespace gnomon::gl {

// In the keeper's context, or in a new one if the frame needs that.
std::unique_ptr<Backend> NewGlBackend(std::shared_ptr<SessionKeeper> keeper,
                                      const DeviceProfile& profile, const Playback& playback);

}  // namespace gnomon::gl
