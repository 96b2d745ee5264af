#include "drivers/gl/egl_display.h"

#include <EGL/eglext.h>
#include <fmt/format.h>

#include <stdexcept>

#include "drivers/gl/features.h"

namespace gnomon::gl {
namespace {

using Kind = EglSource::Kind;

bool Lists(const char* extensions, std::string_view name) {
  return extensions != nullptr && HasExtension(extensions, name);
}

bool ClientHas(std::string_view name) {
  return Lists(eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS), name);
}

template <class Function>
Function Load(const char* name) {
  const auto function = reinterpret_cast<Function>(eglGetProcAddress(name));
  if (function == nullptr) throw std::runtime_error(fmt::format("EGL lacks {}", name));
  return function;
}

std::vector<EGLDeviceEXT> DeviceHandles() {
  if (!ClientHas("EGL_EXT_platform_device")) return {};
  const auto query = Load<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  EGLint count = 0;
  if (query(0, nullptr, &count) == EGL_FALSE || count == 0) return {};
  std::vector<EGLDeviceEXT> handles(count);
  if (query(count, handles.data(), &count) == EGL_FALSE) ThrowEglError("eglQueryDevicesEXT");
  handles.resize(count);
  return handles;
}

EGLDisplay DisplayOf(const EglSource& source) {
  if (source.kind == Kind::kDefault) return eglGetDisplay(EGL_DEFAULT_DISPLAY);
  const EGLenum platform =
      source.kind == Kind::kSurfaceless ? EGL_PLATFORM_SURFACELESS_MESA : EGL_PLATFORM_DEVICE_EXT;
  return Load<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT")(platform, source.device,
                                                                           nullptr);
}

std::string ErrorName(EGLint error) {
  switch (error) {
    case EGL_NOT_INITIALIZED: return "EGL_NOT_INITIALIZED";
    case EGL_BAD_ACCESS: return "EGL_BAD_ACCESS";
    case EGL_BAD_ALLOC: return "EGL_BAD_ALLOC";
    case EGL_BAD_ATTRIBUTE: return "EGL_BAD_ATTRIBUTE";
    case EGL_BAD_CONFIG: return "EGL_BAD_CONFIG";
    case EGL_BAD_DISPLAY: return "EGL_BAD_DISPLAY";
    case EGL_BAD_MATCH: return "EGL_BAD_MATCH";
    case EGL_BAD_PARAMETER: return "EGL_BAD_PARAMETER";
    case EGL_CONTEXT_LOST: return "EGL_CONTEXT_LOST";
    default: return fmt::format("error {:#06x}", error);
  }
}

}  // namespace

std::vector<EglSource> EglDevices() {
  std::vector<EglSource> sources;
  for (EGLDeviceEXT device : DeviceHandles()) {
    const auto query = Load<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
    const bool software = Lists(query(device, EGL_EXTENSIONS), "EGL_MESA_device_software");
    sources.push_back({software ? Kind::kSoftwareDevice : Kind::kHardwareDevice,
                       fmt::format("EGL device {}", sources.size()), device});
  }
  if (sources.empty()) return {EglFallback()};
  return sources;
}

EglSource EglFallback() {
  if (ClientHas("EGL_MESA_platform_surfaceless")) {
    return {Kind::kSurfaceless, "EGL's surfaceless platform"};
  }
  return {Kind::kDefault, "EGL's default display"};
}

EglDisplay::EglDisplay(const EglSource& source) : handle_(DisplayOf(source)) {
  if (handle_ == EGL_NO_DISPLAY) {
    throw std::runtime_error("EGL gives no display; is a driver for it installed?");
  }
  if (eglInitialize(handle_, nullptr, nullptr) == EGL_FALSE) ThrowEglError("eglInitialize");
}

EglDisplay::~EglDisplay() { eglTerminate(handle_); }

bool EglDisplay::Has(std::string_view extension) const {
  return Lists(eglQueryString(handle_, EGL_EXTENSIONS), extension) || ClientHas(extension);
}

void ThrowEglError(std::string_view call) {
  throw std::runtime_error(fmt::format("{} failed: {}", call, ErrorName(eglGetError())));
}

}  // namespace gnomon::gl
