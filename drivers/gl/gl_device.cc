#include "drivers/gl/gl_device.h"

#include <utility>

#include "drivers/gl/gl_backend.h"
#include "drivers/gl/probe.h"

namespace gnomon::gl {

std::unique_ptr<Device> OpenGlDevice(ContextFactory new_context) {
  const auto keeper = std::make_shared<SessionKeeper>(std::move(new_context));
  const DeviceInfo info = Probe(keeper);
  return NewReplayingDevice(info, [keeper, profile = info.profile](const Playback& playback) {
    return NewGlBackend(keeper, profile, playback);
  });
}

}  // namespace gnomon::gl
