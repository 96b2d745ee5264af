#include "drivers/vulkan/window.h"

#include <dlfcn.h>

#include <cstdlib>
#include <stdexcept>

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

}  // namespace

struct Display {
  // Calls one of XCB's functions. The arguments must have exactly its parameters' types.
  template <class Result, class... Arguments>
  Result Call(const char* name, Arguments... arguments) const {
    void* function = dlsym(library, name);
    if (function == nullptr) throw std::runtime_error(std::string("XCB lacks ") + name);
    return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
  }

  void Send(const char* request, xcb_window_t window) const {
    Call<XcbCookie>(request, connection, window);
    Call<int>("xcb_flush", connection);
  }

  void* library = nullptr;
  xcb_connection_t* connection = nullptr;
  xcb_window_t root = 0;
};

namespace {

std::shared_ptr<const Display> Connect(void* library, const char* name) {
  Display opened{library};
  int screen = 0;
  opened.connection = opened.Call<xcb_connection_t*>("xcb_connect", name, &screen);
  const std::shared_ptr<Display> display(new Display(opened), [](const Display* closed) {
    closed->Call<void>("xcb_disconnect", closed->connection);
    delete closed;
  });
  if (opened.Call<int>("xcb_connection_has_error", opened.connection) != 0) return nullptr;
  auto screens = opened.Call<XcbScreens>(
      "xcb_setup_roots_iterator", opened.Call<const void*>("xcb_get_setup", opened.connection));
  for (; screen > 0; --screen) opened.Call<void>("xcb_screen_next", &screens);
  display->root = *screens.root;
  return display;
}

}  // namespace

std::shared_ptr<const Display> OpenDisplay() {
  const char* name = std::getenv("DISPLAY");
  if (name == nullptr || *name == '\0') return nullptr;
  void* library = dlopen("libxcb.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return nullptr;
  // A server resets when its last client leaves, and drops one that is just then connecting.
  if (auto display = Connect(library, name)) return display;
  return Connect(library, name);
}

Window::Window(const Instance& instance, const Display& display, const Rect& bounds)
    : instance_(instance),
      display_(display),
      id_(display.Call<xcb_window_t>("xcb_generate_id", display.connection)) {
  const std::uint32_t on = 1;
  display.Call<XcbCookie>("xcb_create_window", display.connection, std::uint8_t{kAsParent}, id_,
                          display.root, std::int16_t{0}, std::int16_t{0},
                          static_cast<std::uint16_t>(bounds.width),
                          static_cast<std::uint16_t>(bounds.height), /*border*/ std::uint16_t{0},
                          kInputOutputClass, xcb_visualid_t{kAsParent}, kOverrideRedirect, &on);
  const VkXcbSurfaceCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR,
                                       .connection = display.connection,
                                       .window = id_};
  instance.vk().CreateXcbSurfaceKHR(instance.handle(), &info, nullptr, &surface_);
}

// NOLINTNEXTLINE(bugprone-exception-escape): only if there is no way to destroy what was made.
Window::~Window() {
  instance_.vk().DestroySurfaceKHR(instance_.handle(), surface_, nullptr);
  display_.Send("xcb_destroy_window", id_);
}

bool Window::TakesImagesOf(const Adapter& adapter) const {
  VkBool32 supported = VK_FALSE;
  return instance_.vk().GetPhysicalDeviceSurfaceSupportKHR.pointer(
             adapter.handle, adapter.queue_family, surface_, &supported) == VK_SUCCESS &&
         supported == VK_TRUE;
}

void Window::Show() const { display_.Send("xcb_map_window", id_); }

}  // namespace gnomon::vulkan
