#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "conformance/os/child_process.h"
#include "conformance/os/posix/spawn.h"

namespace gnomon {

// An X server without a screen, which only this user can reach and which dies with this process.
class VirtualDisplay {
 public:
  // Throws the reason if Xvfb does not start.
  VirtualDisplay();
  ~VirtualDisplay();

  // What a client needs in its environment.
  std::map<std::string, std::string> Variables() const;

 private:
  Descriptor authority_;
  std::unique_ptr<ChildProcess> server_;
  std::string name_;
};

// Wine, with a display and a prefix of our own where DISPLAY and WINEPREFIX name none.
class WineSession {
 public:
  // Throws the reason if Wine or the display does not start.
  WineSession();

  // The words that go before a Windows executable. With `native_graphics`, a user's own graphics
  // libraries are preferred to Wine's.
  std::vector<std::string> Command(bool native_graphics) const;

 private:
  void TakePrefix();

  std::optional<VirtualDisplay> display_;
  std::string prefix_;
  Descriptor prefix_lock_;
  std::optional<Watchdog> server_stopper_;
};

}  // namespace gnomon
