#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "conformance/cli/commands.h"
#include "conformance/device/known_drivers.h"
#include "conformance/report/text.h"

namespace gnomon {

ExitStatus DevicesCommand(const DevicesOptions& options) {
  auto list = nlohmann::ordered_json::array();
  std::string table;
  for (const std::string& name : KnownDeviceNames()) {
    bool available = true;
    std::string renderer;
    std::string reason;
    try {
      renderer = Open({.driver = name}).client->info().renderer;
    } catch (const DeviceUnavailable& error) {
      available = false;
      reason = PrintableLine(error.what());
    }
    list.push_back(
        {{"name", name}, {"available", available}, {"renderer", renderer}, {"reason", reason}});
    table += fmt::format("{:<20} {}\n", name,
                         available ? PrintableLine(renderer) : "unavailable: " + reason);
  }
  std::cout << (options.json ? list.dump(2) + "\n" : table);
  return ExitStatus::kSuccess;
}

}  // namespace gnomon
