#include "drivers/d3d9/wait.h"

#include <windows.h>

#include <stdexcept>

namespace gnomon::d3d9 {

void WaitFor(const std::string& what, std::chrono::seconds limit,
             const std::function<bool()>& done) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (true) {
    MSG message{};
    while (PeekMessageA(&message, nullptr, 0, 0, PM_REMOVE) != FALSE) DispatchMessageA(&message);
    if (done()) return;
    if (std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error("waited " + std::to_string(limit.count()) + " s for " + what);
    }
    Sleep(10);
  }
}

}  // namespace gnomon::d3d9
