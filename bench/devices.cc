#include "bench/devices.h"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

// By name. One that is empty comes from the device that starts.
using NamedChoices = std::vector<std::pair<std::string, DeviceChoice>>;

NamedChoices ChoicesOf(const DeviceRequest& request) {
  std::vector<std::string> drivers = request.drivers;
  if (!request.NamesDevice()) drivers = {"reference", "osmesa"};
  if (std::set(drivers.begin(), drivers.end()).size() < drivers.size()) {
    throw InputError("--driver: one is given twice");
  }
  NamedChoices choices;
  for (const std::string& driver : drivers) {
    DeviceChoice& choice = choices.emplace_back(driver, request.common).second;
    choice.driver = driver;
    const bool is_peer = driver == "reference" && drivers.size() + request.commands.size() > 1;
    if (is_peer) choice.dll_folder = choice.expected = "";
  }
  for (std::size_t i = 0; i < request.commands.size(); ++i) {
    choices.emplace_back(i == 0 ? "command" : fmt::format("command-{}", i + 1), request.common)
        .second.command = request.commands[i];
  }
  if (choices.empty()) choices.emplace_back("", request.common);
  return choices;
}

DeviceChoice OldBuildOf(DeviceChoice choice, const DeviceChoice& old) {
  if (!old.driver.empty() || !old.command.empty()) {
    choice.driver = old.driver;
    choice.command = old.command;
  }
  if (!old.dll_folder.empty()) {
    if (choice.driver.empty()) throw InputError("--old-dll-dir needs --driver or --old-driver");
    choice.dll_folder = old.dll_folder;
  }
  choice.expected = old.expected;
  for (const auto& [name, value] : old.variables) choice.variables[name] = value;
  return choice;
}

OpenedDevice OpenAs(const std::string& name, const DeviceChoice& choice) {
  try {
    return Open(choice);
  } catch (const DeviceUnavailable& error) {
    if (name.empty()) throw;
    throw DeviceUnavailable(fmt::format("{} is unavailable: {}", name, error.what()));
  }
}

}  // namespace

std::vector<TimedDevice> OpenDevices(const DeviceRequest& request) {
  if (request.HasOldBuild() && request.drivers.size() + request.commands.size() != 1) {
    throw InputError("an old build is compared with one --driver or --driver-command");
  }
  std::vector<TimedDevice> devices;
  for (const auto& [name, choice] : ChoicesOf(request)) {
    OpenedDevice opened = OpenAs(name, choice);
    devices.push_back({name.empty() ? opened.launch.name : name, std::move(opened.client)});
    if (!request.HasOldBuild()) continue;
    devices.back().old_build = OpenAs("the old build", OldBuildOf(choice, request.old)).client;
  }
  return devices;
}

}  // namespace gnomon
