#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <utility>

#include "drivers/common/driver_main.h"
#include "drivers/gl/functions.h"
#include "drivers/gl/gl_device.h"
#include "drivers/windows/graphics_library.h"
#include "drivers/windows/system.h"
#include "reference/base/input_error.h"

// It needs OpenGL's types before it.
#include <GL/wglext.h>

namespace gnomon::gl {
namespace {

[[noreturn]] void ThrowLastError(std::string_view call) {
  throw std::runtime_error(fmt::format("{} failed: error {:#x}", call, GetLastError()));
}

// opengl32.dll and a hidden window, for the contexts that need none of their own.
struct Wgl {
  Wgl() {
    PIXELFORMATDESCRIPTOR wanted{};
    wanted.nSize = sizeof wanted;
    wanted.nVersion = 1;
    wanted.dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER;
    wanted.iPixelType = PFD_TYPE_RGBA;
    wanted.cColorBits = 24;
    // GDI passes both calls to the opengl32.dll that is already loaded.
    const int format = ChoosePixelFormat(dc, &wanted);
    if (format == 0) ThrowLastError("ChoosePixelFormat");
    if (SetPixelFormat(dc, format, &wanted) == FALSE) ThrowLastError("SetPixelFormat");
  }

  template <class Function>
  Function Export(const char* name) const {
    return windows::ExportOf<Function>(library, name);
  }

  HMODULE library = windows::LoadGraphicsLibrary("opengl32.dll");
  decltype(&wglCreateContext) create = Export<decltype(create)>("wglCreateContext");
  decltype(&wglDeleteContext) destroy = Export<decltype(destroy)>("wglDeleteContext");
  decltype(&wglMakeCurrent) make_current = Export<decltype(make_current)>("wglMakeCurrent");
  decltype(&wglGetProcAddress) address_of = Export<decltype(address_of)>("wglGetProcAddress");
  PFNWGLCREATECONTEXTATTRIBSARBPROC create_with_attributes = nullptr;
  windows::Window window;
  HDC dc = GetDC(window.handle());  // The window's own, which needs no release.
};

// Only what can be seen of a window passes the pixel ownership test, so it lies above all others.
class ShownWindow {
 public:
  explicit ShownWindow(const WindowRequest& request) {
    if (request.width > GetSystemMetrics(SM_CXSCREEN) ||
        request.height > GetSystemMetrics(SM_CYSCREEN)) {
      throw Unsupported("the window is larger than the screen");
    }
    if (SetWindowPos(window_.handle(), HWND_TOPMOST, 0, 0, request.width, request.height,
                     SWP_SHOWWINDOW | SWP_NOACTIVATE) == FALSE) {
      ThrowLastError("SetWindowPos");
    }
    SetFormat(request.format);
  }

  HDC dc() const { return dc_; }

 private:
  // ChoosePixelFormat would settle for the nearest.
  void SetFormat(DepthFormat format) const {
    constexpr DWORD kFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER;
    PIXELFORMATDESCRIPTOR each{};
    for (int index = 1; DescribePixelFormat(dc_, index, sizeof each, &each) != 0; ++index) {
      if ((each.dwFlags & (kFlags | PFD_GENERIC_FORMAT)) != kFlags ||
          each.iPixelType != PFD_TYPE_RGBA || each.cRedBits != 8 || each.cAlphaBits != 8 ||
          std::cmp_not_equal(each.cDepthBits, InfoOf(format).depth_bits) ||
          std::cmp_not_equal(each.cStencilBits, InfoOf(format).stencil_bits)) {
        continue;
      }
      if (SetPixelFormat(dc_, index, &each) == FALSE) ThrowLastError("SetPixelFormat");
      return;
    }
    throw Unsupported(fmt::format("WGL has no window of RGBA8 with {}", NameOf(format)));
  }

  windows::Window window_;
  HDC dc_ = GetDC(window_.handle());
};

// Only a debug context promises debug output. The default version, 1.0, gets the latest compatible.
HGLRC NewHandle(const Wgl& wgl, HDC dc, bool core) {
  constexpr std::array kDebug{WGL_CONTEXT_FLAGS_ARB, WGL_CONTEXT_DEBUG_BIT_ARB, 0};
  constexpr std::array kCore{WGL_CONTEXT_FLAGS_ARB,
                             WGL_CONTEXT_DEBUG_BIT_ARB,
                             WGL_CONTEXT_MAJOR_VERSION_ARB,
                             3,
                             WGL_CONTEXT_MINOR_VERSION_ARB,
                             3,
                             WGL_CONTEXT_PROFILE_MASK_ARB,
                             WGL_CONTEXT_CORE_PROFILE_BIT_ARB,
                             0};
  HGLRC handle = nullptr;
  if (wgl.create_with_attributes) {
    handle = wgl.create_with_attributes(dc, nullptr, core ? kCore.data() : kDebug.data());
  }
  if (handle == nullptr && core) throw Unsupported("WGL has no core profile");
  if (handle == nullptr) handle = wgl.create(dc);
  if (handle == nullptr) ThrowLastError("wglCreateContext");
  return handle;
}

class WglContext final : public Context {
 public:
  WglContext(std::shared_ptr<const Wgl> wgl, const ContextRequest& request)
      : wgl_(std::move(wgl)),
        window_(request.window),
        dc_(window_ ? window_->dc() : wgl_->dc),
        handle_(NewHandle(*wgl_, dc_, request.core), wgl_->destroy) {
    if (wgl_->make_current(dc_, handle_.get()) == FALSE) ThrowLastError("wglMakeCurrent");
  }
  WglContext(const WglContext&) = delete;
  WglContext& operator=(const WglContext&) = delete;
  ~WglContext() override { wgl_->make_current(nullptr, nullptr); }

  // The functions of OpenGL 1.1 are opengl32.dll's exports, and the rest the driver's, which may
  // give a number from -1 to 3 for one that it lacks.
  Address GetProcAddress(const char* name) const override {
    if (const FARPROC exported = ::GetProcAddress(wgl_->library, name)) {
      return reinterpret_cast<Address>(exported);
    }
    const PROC address = wgl_->address_of(name);
    const auto number = reinterpret_cast<std::intptr_t>(address);
    return number >= -1 && number <= 3 ? nullptr : reinterpret_cast<Address>(address);
  }

  // opengl32.dll only dispatches, but a constant string lies in the driver that answered, and so
  // does a later version's function. Under Wine that is Wine's opengl32.dll.
  std::string Library() const override {
    const auto get_string = reinterpret_cast<decltype(&glGetString)>(GetProcAddress("glGetString"));
    const std::array<const void*, 2> addresses{
        get_string(GL_VENDOR), reinterpret_cast<const void*>(GetProcAddress("glCreateShader"))};
    for (const void* address : addresses) {
      HMODULE module = nullptr;
      if (address != nullptr &&
          GetModuleHandleExW(
              GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
              static_cast<LPCWSTR>(address), &module) != FALSE) {
        return windows::SourceOf(module);
      }
    }
    return windows::SourceOf(wgl_->library);
  }

  std::string WineVersion() const override { return windows::WineVersion(); }

  void Swap() override {
    if (SwapBuffers(dc_) == FALSE) ThrowLastError("SwapBuffers");
  }

 private:
  std::shared_ptr<const Wgl> wgl_;
  std::optional<ShownWindow> window_;
  HDC dc_;
  std::unique_ptr<HGLRC__, decltype(&wglDeleteContext)> handle_;
};

// Contexts from the driver that Windows picks. Throws the reason if
// there is none.
ContextFactory WglContexts() {
  const auto wgl = std::make_shared<Wgl>();
  // Only a current context can give the function that makes better ones.
  wgl->create_with_attributes = reinterpret_cast<PFNWGLCREATECONTEXTATTRIBSARBPROC>(
      WglContext(wgl, {}).GetProcAddress("wglCreateContextAttribsARB"));
  return
      [wgl](const ContextRequest& request) { return std::make_unique<WglContext>(wgl, request); };
}

std::unique_ptr<Device> Open(const std::string& name) {
  if (!name.empty() && name != "0") {
    throw InputError("WGL has only device 0, which Windows chooses, and no device " + name);
  }
  return OpenGlDevice(WglContexts());
}

}  // namespace
}  // namespace gnomon::gl

int main(int argc, char** argv) { return gnomon::DriverMain(argc, argv, gnomon::gl::Open); }
