#pragma once

#include <windows.h>

#include <memory>

namespace gnomon::d3d9 {

// A full-screen device makes those of all other processes lost. So windowed devices share this
// lock, and a full-screen one holds it alone. It is a file's lock, which ends with its process.
class DisplayLock {
 public:
  // Throws if other processes keep it for too long.
  explicit DisplayLock(bool alone);

 private:
  std::unique_ptr<void, decltype(&CloseHandle)> file_;
};

}  // namespace gnomon::d3d9
