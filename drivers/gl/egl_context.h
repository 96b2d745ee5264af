#pragma once

#include <EGL/egl.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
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

// An initialised display. Only one may exist for a source at a time.
class EglDisplay {
 public:
  explicit EglDisplay(const EglSource& source);
  EglDisplay(const EglDisplay&) = delete;
  EglDisplay& operator=(const EglDisplay&) = delete;
  ~EglDisplay();

  EGLDisplay handle() const { return handle_; }
  bool Has(std::string_view extension) const;

 private:
  EGLDisplay handle_;
};

// Throws "CALL failed: EGL_..." with this thread's last error.
[[noreturn]] void ThrowEglError(std::string_view call);

enum class ClientApi : std::uint8_t { kOpenGl, kOpenGlEs };

// Of the highest version that is compatible with the floor. It keeps the display alive.
std::unique_ptr<Context> NewEglContext(std::shared_ptr<const EglDisplay> display, ClientApi api);

}  // namespace gnomon::gl
