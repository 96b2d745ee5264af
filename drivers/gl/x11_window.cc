#include "drivers/gl/x11_window.h"

#include <dlfcn.h>

#include <cstdlib>
#include <stdexcept>
#include <string>

#include "drivers/common/device.h"

// They come last, as their macros take common words.
#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace gnomon::gl {

struct X11Server::Xlib {
  void* Symbol(const char* name) const {
    if (library == nullptr) throw Unsupported("a window needs libX11.so.6");
    void* symbol = dlsym(library, name);
    if (symbol == nullptr) throw Unsupported(std::string("libX11 lacks ") + name);
    return symbol;
  }

  void* library = dlopen("libX11.so.6", RTLD_LAZY);  // Stays loaded for the life of the process.

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a declarator.
#define GNOMON_X11_LOAD(name) \
  decltype(&::name) name = reinterpret_cast<decltype(name)>(Symbol(#name));
  // NOLINTEND(bugprone-macro-parentheses)
  GNOMON_X11_LOAD(XCloseDisplay)
  GNOMON_X11_LOAD(XCreateColormap)
  GNOMON_X11_LOAD(XCreateWindow)
  GNOMON_X11_LOAD(XDestroyWindow)
  GNOMON_X11_LOAD(XFree)
  GNOMON_X11_LOAD(XFreeColormap)
  GNOMON_X11_LOAD(XGetVisualInfo)
  GNOMON_X11_LOAD(XMapRaised)
  GNOMON_X11_LOAD(XOpenDisplay)
  GNOMON_X11_LOAD(XSync)
#undef GNOMON_X11_LOAD

  Display* display = nullptr;
};

X11Server::X11Server() {
  const char* name = std::getenv("DISPLAY");
  if (name == nullptr || *name == '\0') throw Unsupported("a window needs a DISPLAY");
  xlib_ = std::make_unique<Xlib>();
  xlib_->display = xlib_->XOpenDisplay(name);
  if (xlib_->display == nullptr) throw Unsupported(std::string("cannot open the display ") + name);
}

X11Server::~X11Server() { xlib_->XCloseDisplay(xlib_->display); }

void* X11Server::display() const { return xlib_->display; }

// A pixel that is hidden or off the screen may fail the ownership test (OpenGL 4.6, section
// 14.9.1). So no window manager may move or resize the window, and a backing store keeps the pixels
// that another window covers.
X11Window::X11Window(const X11Server& server, int width, int height, int visual_id)
    : xlib_(*server.xlib_) {
  Display* display = xlib_.display;
  const int screen = DefaultScreen(display);
  if (width > DisplayWidth(display, screen) || height > DisplayHeight(display, screen)) {
    throw Unsupported("the window is larger than the screen");
  }
  XVisualInfo wanted{};
  wanted.visualid = visual_id;
  int count = 0;
  const std::unique_ptr<XVisualInfo, decltype(&XFree)> visual(
      xlib_.XGetVisualInfo(display, VisualIDMask, &wanted, &count), xlib_.XFree);
  if (!visual) throw std::runtime_error("the X server lacks the visual of EGL's config");

  const Window root = RootWindow(display, screen);
  colormap_ = xlib_.XCreateColormap(display, root, visual->visual, AllocNone);
  XSetWindowAttributes attributes{};
  attributes.colormap = colormap_;
  attributes.override_redirect = True;
  attributes.backing_store = Always;
  window_ = xlib_.XCreateWindow(
      display, root, 0, 0, width, height, 0, visual->depth, InputOutput, visual->visual,
      CWColormap | CWBorderPixel | CWOverrideRedirect | CWBackingStore, &attributes);
  xlib_.XMapRaised(display, window_);
  xlib_.XSync(display, False);
}

X11Window::~X11Window() {
  xlib_.XDestroyWindow(xlib_.display, window_);
  xlib_.XFreeColormap(xlib_.display, colormap_);
  xlib_.XSync(xlib_.display, False);
}

}  // namespace gnomon::gl
