#pragma once

#include <windows.h>

namespace gnomon::windows {

// A hidden window, for an API that needs one even to draw off screen.
class Window {
 public:
  Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  HWND handle() const { return handle_; }

 private:
  HWND handle_;
};

}  // namespace gnomon::windows
