#include <fmt/format.h>

#include <iostream>
#include <memory>
#include <nlohmann/json.hpp>

#include "conformance/os/system.h"
#include "conformance/run/device/identity.h"
#include "conformance/run/device/known_drivers.h"
#include "conformance/run/device/open_device.h"
#include "conformance/tools/cli/commands.h"
#include "conformance/tools/report/progress.h"
#include "conformance/tools/report/text.h"

namespace gnomon {
namespace {

struct Entry {
  std::string name{};
  std::optional<DeviceInfo> device{};
  std::string reason{};
  bool exists = true;
};

Entry Probe(const std::string& name) {
  try {
    return {.name = name, .device = Open({.driver = name}).client->info()};
  } catch (const NoSuchDevice& error) {
    return {.name = name, .reason = PrintableLine(error.what()), .exists = false};
  } catch (const DeviceUnavailable& error) {
    return {.name = name, .reason = PrintableLine(error.what())};
  }
}

// Numbers are listed only where there is a choice.
void AddNumbered(std::string_view driver, std::vector<Entry>& entries) {
  constexpr int kMostDevices = 64;
  for (int number = 1; number < kMostDevices; ++number) {
    const Entry entry = Probe(fmt::format("{}:{}", driver, number));
    if (!entry.exists) return;
    if (number == 1) entries.push_back(Probe(fmt::format("{}:0", driver)));
    entries.push_back(entry);
  }
}

std::vector<Entry> ProbeDevicesOf(const KnownDriver& driver) {
  std::vector<Entry> entries{Probe(std::string(driver.name))};
  if (driver.numbered && entries.back().device) AddNumbered(driver.name, entries);
  for (const std::string_view device : driver.devices) {
    entries.push_back(Probe(fmt::format("{}:{}", driver.name, device)));
  }
  return entries;
}

std::string Description(const Entry& entry) {
  if (!entry.device) return "unavailable: " + entry.reason;
  const std::string circumstances = Circumstances(*entry.device);
  return PrintableLine(entry.device->renderer +
                       (circumstances.empty() ? "" : "; " + circumstances));
}

ExitStatus ListDevices(bool json) {
  auto list = nlohmann::ordered_json::array();
  StatusLine status;
  for (const KnownDriver& driver : KnownDrivers()) {
    if (IsLeftOut(driver)) continue;
    status.Show(fmt::format("Trying {}{}...", driver.name,
                            driver.windows && !kOnWindows ? "; Wine can be slow to start" : ""));
    for (const Entry& entry : ProbeDevicesOf(driver)) {
      list.push_back({{"name", entry.name},
                      {"available", entry.device.has_value()},
                      {"renderer", entry.device ? entry.device->renderer : ""},
                      {"identity", entry.device ? Identity(*entry.device) : ""},
                      {"reason", entry.reason}});
      if (!json)
        status.Print(std::cout, fmt::format("{:<20} {}\n", entry.name, Description(entry)));
    }
  }
  if (json) status.Print(std::cout, list.dump(2) + "\n");
  return ExitStatus::kSuccess;
}

}  // namespace

Subcommand DevicesCommand() {
  const auto json = std::make_shared<bool>();
  return {.name = "devices",
          .summary = "List what --driver accepts here",
          .options = {FlagOption("--json", *json, "Print JSON")},
          .examples = {"gnomon devices --json"},
          .action = [json] { return ListDevices(*json); }};
}

}  // namespace gnomon
