// X windows, through an XCB that is found at run time, so that the driver starts without it.
#include <dlfcn.h>

#include <cstdlib>
#include <stdexcept>

#include "drivers/vulkan/platform.h"

// All that vulkan_xcb.h takes from XCB, whose headers the build then does without.
struct xcb_connection_t;  // NOLINT(readability-identifier-naming)
using xcb_window_t = std::uint32_t;
using xcb_visualid_t = std::uint32_t;
#include <vulkan/vulkan_xcb.h>

namespace gnomon::vulkan {
namespace {

// These mirror xcb.h and xproto.h.
struct XcbCookie {
  unsigned sequence;
};
struct XcbScreens {
  const xcb_window_t* root;  // The first member of xcb_screen_t.
  int remaining;
  int index;
};
constexpr std::uint16_t kInputOutputClass = 1;
constexpr std::uint32_t kOverrideRedirect = 512;
constexpr int kAsParent = 0;

class XcbDisplay final : public Display {
 public:
  XcbDisplay(void* library, const char* name)
      : library_(library), connection_(Call<xcb_connection_t*>("xcb_connect", name, &screen_)) {}
  XcbDisplay(const XcbDisplay&) = delete;
  XcbDisplay& operator=(const XcbDisplay&) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): only if XCB has no way to end what it began.
  ~XcbDisplay() override { Call<void>("xcb_disconnect", connection_); }

  // Calls one of XCB's functions. The arguments must have exactly its parameters' types.
  template <class Result, class... Arguments>
  Result Call(const char* name, Arguments... arguments) const {
    void* function = dlsym(library_, name);
    if (function == nullptr) throw std::runtime_error(std::string("XCB lacks ") + name);
    return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
  }

  void Send(const char* request, xcb_window_t window) const {
    Call<XcbCookie>(request, connection_, window);
    Call<int>("xcb_flush", connection_);
  }

  xcb_connection_t* connection() const { return connection_; }
  bool IsConnected() const { return Call<int>("xcb_connection_has_error", connection_) == 0; }

  xcb_window_t Root() const {
    auto screens = Call<XcbScreens>("xcb_setup_roots_iterator",
                                    Call<const void*>("xcb_get_setup", connection_));
    for (int i = 0; i < screen_; ++i) Call<void>("xcb_screen_next", &screens);
    return *screens.root;
  }

  std::unique_ptr<SystemWindow> NewWindow(const Rect& bounds) const override;

 private:
  void* library_;
  int screen_ = 0;
  xcb_connection_t* connection_;
};

class XcbWindow final : public SystemWindow {
 public:
  XcbWindow(const XcbDisplay& display, const Rect& bounds)
      : display_(display),
        id_(display.Call<xcb_window_t>("xcb_generate_id", display.connection())) {
    const std::uint32_t on = 1;
    display.Call<XcbCookie>("xcb_create_window", display.connection(), std::uint8_t{kAsParent}, id_,
                            display.Root(), std::int16_t{0}, std::int16_t{0},
                            static_cast<std::uint16_t>(bounds.width),
                            static_cast<std::uint16_t>(bounds.height), /*border*/ std::uint16_t{0},
                            kInputOutputClass, xcb_visualid_t{kAsParent}, kOverrideRedirect, &on);
  }
  XcbWindow(const XcbWindow&) = delete;
  XcbWindow& operator=(const XcbWindow&) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): only if there is no way to destroy what was made.
  ~XcbWindow() override { display_.Send("xcb_destroy_window", id_); }

  VkSurfaceKHR NewSurface(VkInstance instance, PFN_vkGetInstanceProcAddr find) const override {
    const VkXcbSurfaceCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR,
                                         .connection = display_.connection(),
                                         .window = id_};
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    FunctionOf<PFN_vkCreateXcbSurfaceKHR>(find, instance, "vkCreateXcbSurfaceKHR")(
        instance, &info, nullptr, &surface);
    return surface;
  }

  void Show() const override { display_.Send("xcb_map_window", id_); }

 private:
  const XcbDisplay& display_;
  xcb_window_t id_;
};

std::unique_ptr<SystemWindow> XcbDisplay::NewWindow(const Rect& bounds) const {
  return std::make_unique<XcbWindow>(*this, bounds);
}

}  // namespace

const char* SurfaceExtension() { return VK_KHR_XCB_SURFACE_EXTENSION_NAME; }

std::unique_ptr<const Display> OpenDisplay() {
  const char* name = std::getenv("DISPLAY");
  if (name == nullptr || *name == '\0') return nullptr;
  void* library = dlopen("libxcb.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return nullptr;
  // A server resets when its last client leaves, and drops one that is just then connecting.
  for (int tries = 0; tries < 2; ++tries) {
    auto display = std::make_unique<XcbDisplay>(library, name);
    if (display->IsConnected()) return display;
  }
  return nullptr;
}

}  // namespace gnomon::vulkan
