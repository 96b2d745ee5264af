#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conformance/run/device/descriptor.h"
#include "conformance/run/device/virtual_display.h"
#include "conformance/run/device/watchdog.h"

namespace gnomon {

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
