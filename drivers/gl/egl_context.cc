#include "drivers/gl/egl_context.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "drivers/common/device.h"
#include "drivers/gl/features.h"
#include "drivers/gl/functions.h"
#include "drivers/gl/shared_object.h"
#include "drivers/gl/x11_window.h"

namespace gnomon::gl {
namespace {

using Kind = EglSource::Kind;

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

[[noreturn]] void ThrowEglError(std::string_view call) {
  throw std::runtime_error(fmt::format("{} failed: {}", call, ErrorName(eglGetError())));
}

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

// An initialised display.
class EglDisplay {
 public:
  explicit EglDisplay(EGLDisplay handle, std::unique_ptr<X11Server> server = nullptr)
      : server_(std::move(server)), handle_(handle) {
    if (handle_ == EGL_NO_DISPLAY) {
      throw std::runtime_error("EGL gives no display; is a driver for it installed?");
    }
    if (eglInitialize(handle_, nullptr, nullptr) == EGL_FALSE) ThrowEglError("eglInitialize");
  }
  EglDisplay(const EglDisplay&) = delete;
  EglDisplay& operator=(const EglDisplay&) = delete;
  ~EglDisplay() { eglTerminate(handle_); }

  EGLDisplay handle() const { return handle_; }
  const X11Server& server() const { return *server_; }

  bool Has(std::string_view extension) const {
    return Lists(eglQueryString(handle_, EGL_EXTENSIONS), extension) || ClientHas(extension);
  }

  EGLint AttributeOf(EGLConfig config, EGLint name) const {
    EGLint value = 0;
    eglGetConfigAttrib(handle_, config, name, &value);
    return value;
  }

 private:
  std::unique_ptr<X11Server> server_;
  EGLDisplay handle_;
};

std::shared_ptr<const EglDisplay> OpenX11Display() {
  if (!ClientHas("EGL_EXT_platform_x11")) throw Unsupported("EGL has no platform for X11");
  auto server = std::make_unique<X11Server>();
  EGLDisplay handle = Load<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT")(
      EGL_PLATFORM_X11_EXT, server->display(), nullptr);
  return std::make_shared<const EglDisplay>(handle, std::move(server));
}

std::vector<EGLConfig> ConfigsFor(const EglDisplay& display, ClientApi api, EGLint surface) {
  const EGLint renderable = api == ClientApi::kOpenGl ? EGL_OPENGL_BIT : EGL_OPENGL_ES2_BIT;
  const std::array attributes{EGL_RENDERABLE_TYPE, renderable, EGL_SURFACE_TYPE, surface, EGL_NONE};
  std::vector<EGLConfig> configs;
  EGLint count = 0;
  for (int call = 0; call < 2; ++call) {  // The first counts them.
    if (eglChooseConfig(display.handle(), attributes.data(), configs.data(), count, &count) ==
        EGL_FALSE) {
      ThrowEglError("eglChooseConfig");
    }
    configs.resize(count);
  }
  return configs;
}

EGLConfig WindowConfig(const EglDisplay& display, ClientApi api, DepthFormat format) {
  const std::initializer_list<std::pair<EGLint, EGLint>> wanted{
      {EGL_RED_SIZE, 8},
      {EGL_GREEN_SIZE, 8},
      {EGL_BLUE_SIZE, 8},
      {EGL_ALPHA_SIZE, 8},
      {EGL_DEPTH_SIZE, InfoOf(format).depth_bits},
      {EGL_STENCIL_SIZE, InfoOf(format).stencil_bits},
      {EGL_SAMPLE_BUFFERS, 0}};
  for (EGLConfig config : ConfigsFor(display, api, EGL_WINDOW_BIT)) {
    const auto has = [&](const auto& each) {
      return display.AttributeOf(config, each.first) == each.second;
    };
    if (std::ranges::all_of(wanted, has)) return config;
  }
  throw Unsupported(fmt::format("EGL has no window of RGBA8 with {}", NameOf(format)));
}

// Without a window any config serves. One for a pbuffer comes first.
EGLConfig ChooseConfig(const EglDisplay& display, ClientApi api) {
  for (const EGLint surface : {EGL_PBUFFER_BIT, 0}) {
    const std::vector<EGLConfig> configs = ConfigsFor(display, api, surface);
    if (!configs.empty()) return configs.front();
  }
  throw std::runtime_error(api == ClientApi::kOpenGl ? "EGL has no config for OpenGL"
                                                     : "EGL has no config for OpenGL ES 2.0");
}

// The attributes to try, best first. Only a debug context promises debug output. Some drivers give
// no later version of ES than the one asked for; OpenGL's default, 1.0, gets the latest compatible.
std::vector<std::vector<EGLint>> Requests(const EglDisplay& display, ClientApi api, bool core) {
  using List = std::vector<EGLint>;
  std::vector<List> versions(1);
  if (api == ClientApi::kOpenGlEs) {
    versions = {{EGL_CONTEXT_CLIENT_VERSION, 3}, {EGL_CONTEXT_CLIENT_VERSION, 2}};
  } else if (core) {
    versions = {{EGL_CONTEXT_MAJOR_VERSION_KHR, 3, EGL_CONTEXT_MINOR_VERSION_KHR, 3,
                 EGL_CONTEXT_OPENGL_PROFILE_MASK_KHR, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT_KHR}};
  }
  std::vector<List> requests;
  for (const List& version : versions) {
    if (display.Has("EGL_KHR_create_context")) {
      List& debug = requests.emplace_back(version);
      debug.push_back(EGL_CONTEXT_FLAGS_KHR);
      debug.push_back(EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR);
    }
    requests.push_back(version);
  }
  for (List& request : requests) request.push_back(EGL_NONE);
  return requests;
}

// Null if eglGetProcAddress gives every function. Before EGL 1.5 it need give only extensions'.
void* CoreLibrary(const EglDisplay& display, ClientApi api) {
  if (display.Has("EGL_KHR_get_all_proc_addresses") ||
      display.Has("EGL_KHR_client_get_all_proc_addresses")) {
    return nullptr;
  }
  const auto open = [](const char* name) { return dlopen(name, RTLD_LAZY); };
  if (api == ClientApi::kOpenGl) return open("libGL.so.1");
  void* library = open("libGLESv2.so.2");
  return library != nullptr ? library : open("libGLESv2.so");
}

class EglContext final : public Context {
 public:
  explicit EglContext(std::shared_ptr<const EglDisplay> display) : display_(std::move(display)) {}
  EglContext(const EglContext&) = delete;
  EglContext& operator=(const EglContext&) = delete;

  ~EglContext() override {
    eglMakeCurrent(display_->handle(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (surface_ != EGL_NO_SURFACE) eglDestroySurface(display_->handle(), surface_);
    if (handle_ != EGL_NO_CONTEXT) eglDestroyContext(display_->handle(), handle_);
  }

  // Apart from the constructor, so that the destructor frees what a failure leaves.
  void Start(ClientApi api, const ContextRequest& wanted) {
    if (eglBindAPI(api == ClientApi::kOpenGl ? EGL_OPENGL_API : EGL_OPENGL_ES_API) == EGL_FALSE) {
      ThrowEglError("eglBindAPI");
    }
    core_library_ = CoreLibrary(*display_, api);
    EGLConfig config = wanted.window ? WindowConfig(*display_, api, wanted.window->format)
                                     : ChooseConfig(*display_, api);
    for (const std::vector<EGLint>& request : Requests(*display_, api, wanted.core)) {
      handle_ = eglCreateContext(display_->handle(), config, EGL_NO_CONTEXT, request.data());
      if (handle_ != EGL_NO_CONTEXT) break;
    }
    if (handle_ == EGL_NO_CONTEXT) ThrowEglError("eglCreateContext");

    if (wanted.window) {
      window_.emplace(display_->server(), wanted.window->width, wanted.window->height,
                      display_->AttributeOf(config, EGL_NATIVE_VISUAL_ID));
      surface_ =
          Load<PFNEGLCREATEPLATFORMWINDOWSURFACEEXTPROC>("eglCreatePlatformWindowSurfaceEXT")(
              display_->handle(), config, window_->native(), nullptr);
      if (surface_ == EGL_NO_SURFACE) ThrowEglError("eglCreatePlatformWindowSurfaceEXT");
      if (!MakeCurrent()) ThrowEglError("eglMakeCurrent");
      return;
    }

    // Even with the extension, a context of an old version may refuse to go without a surface.
    if (display_->Has("EGL_KHR_surfaceless_context") && MakeCurrent()) return;
    constexpr std::array kOnePixel{EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE};
    surface_ = eglCreatePbufferSurface(display_->handle(), config, kOnePixel.data());
    if (surface_ == EGL_NO_SURFACE) ThrowEglError("eglCreatePbufferSurface");
    if (!MakeCurrent()) ThrowEglError("eglMakeCurrent");
  }

  Address GetProcAddress(const char* name) const override {
    void* core = core_library_ == nullptr ? nullptr : dlsym(core_library_, name);
    return core != nullptr ? reinterpret_cast<Address>(core) : eglGetProcAddress(name);
  }

  // A function's address is that of a dispatcher's stub, but a constant string lies in the library
  // that answered.
  std::string Library() const override {
    const auto get_string = reinterpret_cast<decltype(&glGetString)>(GetProcAddress("glGetString"));
    return SharedObjectHolding({get_string(GL_SHADING_LANGUAGE_VERSION), get_string(GL_VENDOR),
                                eglQueryString(display_->handle(), EGL_VENDOR),
                                reinterpret_cast<const void*>(get_string),
                                dlsym(RTLD_NEXT, "eglInitialize")});
  }

  void Swap() override {
    if (eglSwapBuffers(display_->handle(), surface_) == EGL_FALSE) ThrowEglError("eglSwapBuffers");
  }

 private:
  bool MakeCurrent() const {
    return eglMakeCurrent(display_->handle(), surface_, surface_, handle_) != EGL_FALSE;
  }

  std::shared_ptr<const EglDisplay> display_;
  std::optional<X11Window> window_;
  void* core_library_ = nullptr;  // Stays loaded for the life of the process.
  EGLContext handle_ = EGL_NO_CONTEXT;
  EGLSurface surface_ = EGL_NO_SURFACE;
};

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

ContextFactory EglContexts(const EglSource& source, ClientApi api) {
  return [api, off_screen = std::make_shared<const EglDisplay>(DisplayOf(source)),
          on_screen = std::shared_ptr<const EglDisplay>()](const ContextRequest& request) mutable {
    if (request.core && api != ClientApi::kOpenGl) throw Unsupported("OpenGL ES has no profiles");
    if (request.window && !on_screen) on_screen = OpenX11Display();
    auto context = std::make_unique<EglContext>(request.window ? on_screen : off_screen);
    context->Start(api, request);
    return context;
  };
}

}  // namespace gnomon::gl
