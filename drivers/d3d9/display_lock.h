#pragma once

#include <windows.h>

#include <chrono>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

namespace gnomon::d3d9 {

// Handles the thread's window messages until `done`. False if `limit` passes first.
bool HappensWithin(std::chrono::seconds limit, const std::function<bool()>& done);

// Likewise, but throws "waited N s for WHAT".
template <class Error = std::runtime_error>
void WaitFor(const std::string& what, std::chrono::seconds limit,
             const std::function<bool()>& done) {
  if (!HappensWithin(limit, done))
    throw Error("waited " + std::to_string(limit.count()) + " s for " + what);
}

// A full-screen device makes those of all other processes lost. So frames on windowed devices share
// this lock, and one in full screen holds it alone. It is a file's lock, which ends with its
// process.
class DisplayLock {
 public:
  // Throws if other processes keep it for too long.
  explicit DisplayLock(bool alone);

 private:
  std::unique_ptr<void, decltype(&CloseHandle)> file_;
};

}  // namespace gnomon::d3d9
