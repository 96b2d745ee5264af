#include "conformance/run/device/known_drivers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "conformance/os/system.h"
#include "conformance/run/device/dxvk_defaults.h"
#include "conformance/run/device/windows_launch.h"
#include "reference/base/input_error.h"
#include "reference/base/spelling.h"

namespace gnomon {
namespace {

// A driver needs a row below only to list its devices, or to be missed where it is not built.
std::vector<KnownDriver> WithOtherBuiltDrivers(std::vector<KnownDriver> drivers) {
  for (const std::string_view name : {GNOMON_BUILT_DRIVERS}) {
    if (std::ranges::count(drivers, name, &KnownDriver::name) == 0) drivers.push_back({name});
  }
  return drivers;
}

}  // namespace

const std::vector<KnownDriver>& KnownDrivers() {
  static const std::vector<KnownDriver> drivers = WithOtherBuiltDrivers({
      {.name = "vulkan", .devices = {"lavapipe", "swiftshader"}, .numbered = true},
      {.name = "gl", .devices = {"llvmpipe", "softpipe", "zink"}, .numbered = true},
      {.name = "gles", .devices = {"llvmpipe", "softpipe", "zink"}, .numbered = true},
      {.name = "osmesa", .devices = {"llvmpipe", "softpipe"}},
      {.name = "d3d8", .numbered = true, .windows = true},
      {.name = "d3d9", .numbered = true, .windows = true},
      {.name = "d3d11", .devices = {"warp"}, .numbered = true, .windows = true},
      {.name = "d3d12", .devices = {"warp"}, .numbered = true, .windows = true},
      {.name = "wgl", .windows = true},
      {.name = "winvulkan", .devices = {"lavapipe"}, .numbered = true, .windows = true},
  });
  return drivers;
}

bool IsLeftOut(const KnownDriver& driver) {
  return kOnWindows && std::ranges::count(std::array{GNOMON_BUILT_DRIVERS}, driver.name) == 0;
}

std::vector<std::string> KnownDeviceNames() {
  std::vector<std::string> names;
  for (const KnownDriver& driver : KnownDrivers()) {
    names.emplace_back(driver.name);
    for (const std::string_view device : driver.devices)
      names.push_back(fmt::format("{}:{}", driver.name, device));
  }
  return names;
}

std::vector<std::string> DeviceNamesNear(std::string_view name) {
  std::vector<std::string> known = KnownDeviceNames();
  const bool numbered =
      name.find(':') != std::string_view::npos && name.back() >= '0' && name.back() <= '9';
  if (numbered || std::ranges::count(known, name) > 0) return {};
  if (auto near = NearNames(name, known); !near.empty()) return near;
  const auto device_of = [](const std::string& each) { return each.substr(each.find(':') + 1); };
  std::vector<std::string> devices(known.size());
  std::ranges::transform(known, devices.begin(), device_of);
  const std::vector<std::string> near = NearNames(name, devices);
  std::erase_if(known, [&](const std::string& each) {
    return std::ranges::count(near, device_of(each)) == 0;
  });
  return known;
}

// Only the driver can tell which devices it has, so any is passed on.
DriverLaunch LaunchFor(std::string_view name, const std::filesystem::path& programs,
                       const std::filesystem::path& dll_folder) {
  const auto driver =
      std::ranges::find(KnownDrivers(), name.substr(0, name.find(':')), &KnownDriver::name);
  if (driver == KnownDrivers().end() || name.ends_with(':')) {
    const std::string all = fmt::format("the names are {}", fmt::join(KnownDeviceNames(), ", "));
    throw InputError(
        fmt::format("unknown driver \"{}\"; {}", name, DidYouMean(DeviceNamesNear(name), all)));
  }
  if (IsLeftOut(*driver)) {
    throw DeviceUnavailable(fmt::format("the {} driver is for Linux; gnomon.exe has {}",
                                        driver->name,
                                        fmt::join(std::array{GNOMON_BUILT_DRIVERS}, ", ")));
  }
  DriverLaunch launch{.name = std::string(name)};
  if (kOnWindows) launch.environment = {kDxvkDefaults.begin(), kDxvkDefaults.end()};
  if (kOnWindows || driver->windows) {
    // It is built from the same sources as the driver of the other name.
    const std::string_view program = driver->name == "winvulkan" ? "vulkan" : driver->name;
    launch.command = WindowsCommand(program, programs, dll_folder);
  } else if (!dll_folder.empty()) {
    throw InputError(
        fmt::format("--dll-dir is for Windows drivers; {} follows LD_LIBRARY_PATH", driver->name));
  } else {
    launch.command = {(programs / fmt::format("gnomon-driver-{}", driver->name)).string()};
  }
  if (driver->name != name) {
    launch.command.emplace_back("--device");
    launch.command.emplace_back(name.substr(driver->name.size() + 1));
  }
  return launch;
}

}  // namespace gnomon
