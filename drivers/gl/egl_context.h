#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "drivers/gl/context.h"

namespace gnomon::gl {

// Something that EGL can draw on without a window system.
struct EglSource {
  enum class Kind : std::uint8_t { kHardwareDevice, kSoftwareDevice, kSurfaceless, kDefault };

  Kind kind = Kind::kDefault;
  std::string name{};  // For messages.
  void* device = nullptr;
};

// EGL's devices in its own order. Where it cannot list any, the one that EglFallback gives.
std::vector<EglSource> EglDevices();

// The surfaceless platform, or without that the default display. EGL picks the device behind it.
EglSource EglFallback();

enum class ClientApi : std::uint8_t { kOpenGl, kOpenGlEs };

// Of the highest version that a request allows. A window is on the X server of DISPLAY, and so on
// whichever device EGL picks for that. Only one factory may exist for a source at a time.
ContextFactory EglContexts(const EglSource& source, ClientApi api);

}  // namespace gnomon::gl
