#include "drivers/d3d9/wait.h"

#include <windows.h>

namespace gnomon::d3d9 {

bool HappensWithin(std::chrono::seconds limit, const std::function<bool()>& done) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (true) {
    MSG message{};
    while (PeekMessageA(&message, nullptr, 0, 0, PM_REMOVE) != FALSE) DispatchMessageA(&message);
    if (done()) return true;
    if (std::chrono::steady_clock::now() > deadline) return false;
    Sleep(10);
  }
}

}  // namespace gnomon::d3d9
