#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conformance/device/child_process.h"
#include "conformance/device/virtual_display.h"

namespace gnomon {

// Wine, with a display and a prefix of our own where DISPLAY and WINEPREFIX name none.
class WineSession {
 public:
  // Throws the reason if Wine or the display does not start.
  WineSession();
  ~WineSession();

  // The words that go before a Windows executable. With `native_graphics`, a user's own graphics
  // libraries are preferred to Wine's.
  std::vector<std::string> Command(bool native_graphics) const;

 private:
  void TakePrefix();
  void StopServer() const;

  std::optional<VirtualDisplay> display_;
  std::string prefix_;
  Descriptor prefix_lock_;
};

}  // namespace gnomon
