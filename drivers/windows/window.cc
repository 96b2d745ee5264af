#include "drivers/windows/window.h"

#include <fmt/format.h>

#include <stdexcept>

namespace gnomon::windows {
namespace {

HWND NewWindow() {
  const WNDCLASSA window_class{.style = CS_OWNDC,
                               .lpfnWndProc = DefWindowProcA,
                               .cbClsExtra = 0,
                               .cbWndExtra = 0,
                               .hInstance = GetModuleHandleA(nullptr),
                               .hIcon = nullptr,
                               .hCursor = nullptr,
                               .hbrBackground = nullptr,
                               .lpszMenuName = nullptr,
                               .lpszClassName = "gnomon"};
  RegisterClassA(&window_class);  // It fails from the second time on, which does no harm.
  return CreateWindowA("gnomon", "gnomon", WS_POPUP, 0, 0, 64, 64, nullptr, nullptr,
                       window_class.hInstance, nullptr);
}

}  // namespace

Window::Window() : handle_(NewWindow()) {
  if (handle_ == nullptr) {
    throw std::runtime_error(
        fmt::format("cannot create a window: error {}; is there a display?", GetLastError()));
  }
}

Window::~Window() { DestroyWindow(handle_); }

}  // namespace gnomon::windows
