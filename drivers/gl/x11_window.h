// Xlib is loaded at run time, so that a driver starts without it.
#pragma once

#include <memory>

namespace gnomon::gl {

// A connection to the server that DISPLAY names.
class X11Server {
 public:
  X11Server();  // Throws Unsupported if there is none, or no Xlib.
  X11Server(const X11Server&) = delete;
  X11Server& operator=(const X11Server&) = delete;
  ~X11Server();

  void* display() const;

 private:
  friend class X11Window;
  struct Xlib;

  std::unique_ptr<Xlib> xlib_;
};

// A window that is shown, and owns all of its pixels. The server must outlive it.
class X11Window {
 public:
  // Throws Unsupported if it is larger than the screen.
  X11Window(const X11Server& server, int width, int height, int visual_id);
  X11Window(const X11Window&) = delete;
  X11Window& operator=(const X11Window&) = delete;
  ~X11Window();

  void* native() { return &window_; }  // As EGL_EXT_platform_x11 takes it.

 private:
  const X11Server::Xlib& xlib_;
  unsigned long colormap_ = 0;  // Xlib's own type for both.
  unsigned long window_ = 0;
};

}  // namespace gnomon::gl
