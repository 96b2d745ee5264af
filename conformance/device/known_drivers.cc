#include "conformance/device/known_drivers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

std::string_view DriverOf(std::string_view name) { return name.substr(0, name.find(':')); }

}  // namespace

std::vector<std::string> KnownDeviceNames() {
  return {"osmesa", "osmesa:llvmpipe", "osmesa:softpipe", "reference"};
}

// Only the driver can tell which devices it has, so any is passed on.
DriverLaunch LaunchFor(std::string_view name, const std::filesystem::path& programs) {
  const std::vector<std::string> known = KnownDeviceNames();
  const std::string_view driver = DriverOf(name);
  if (std::ranges::find(known, driver, DriverOf) == known.end() || name.ends_with(':')) {
    throw InputError(
        fmt::format("unknown driver \"{}\"; the names are {}", name, fmt::join(known, ", ")));
  }
  const std::filesystem::path program = programs / fmt::format("gnomon-driver-{}", driver);
  DriverLaunch launch{.name = std::string(name), .command = {program.string()}};
  if (driver != name) {
    launch.command.emplace_back("--device");
    launch.command.emplace_back(name.substr(driver.size() + 1));
  }
  return launch;
}

std::filesystem::path ProgramFolder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

}  // namespace gnomon
