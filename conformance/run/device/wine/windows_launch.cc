#include "conformance/run/device/windows_launch.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>

#include "conformance/run/device/driver_client.h"
#include "conformance/run/device/dxvk_defaults.h"
#include "conformance/run/device/wine/wine_session.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

// WSL sets the variable in every session from which Windows programs can be started.
bool RunsNatively() {
  return std::getenv("WSL_INTEROP") != nullptr && std::getenv("WINE") == nullptr;
}

// `env` and its arguments. The user's own values stand.
std::vector<std::string> WithDxvkDefaults() {
  std::vector<std::string> command{"env"};
  for (const auto& [name, value] : kDxvkDefaults) {
    const char* own = std::getenv(name);
    if (own == nullptr || *own == '\0') command.push_back(fmt::format("{}={}", name, value));
  }
  return command;
}

// WSLENV lists the variables that a Windows program gets, and /p has a path translated.
std::vector<std::string> NativeCommand(const fs::path& dll_folder) {
  std::vector<std::string> command = WithDxvkDefaults();
  const char* own = std::getenv("WSLENV");
  std::string shared = own == nullptr ? "" : own;
  const auto share = [&](std::string_view name, std::string_view flags = "") {
    const std::string list = ":" + shared + ":";
    for (const char end : {':', '/'}) {
      if (list.find(fmt::format(":{}{}", name, end)) != std::string::npos) return;
    }
    shared += fmt::format("{}{}{}", shared.empty() ? "" : ":", name, flags);
  };
  if (!dll_folder.empty()) {
    command.push_back("GNOMON_DLL_DIR=" + fs::absolute(dll_folder).string());
    share("GNOMON_DLL_DIR", "/p");
  }
  for (const char* name : {"GNOMON_TIMER", "GNOMON_FRESH"}) {
    if (std::getenv(name) != nullptr) share(name);
  }
  for (const auto& [name, value] : kDxvkDefaults) share(name);
  command.push_back("WSLENV=" + shared);
  return command;
}

std::vector<std::string> WineCommand(const fs::path& dll_folder) {
  static const WineSession session;  // One for all of this process's drivers.
  std::vector<std::string> command = WithDxvkDefaults();
  if (!dll_folder.empty()) {
    std::string path = fs::weakly_canonical(fs::absolute(dll_folder));
    std::ranges::replace(path, '/', '\\');
    command.push_back("GNOMON_DLL_DIR=Z:" + path);
  }
  std::ranges::copy(session.Command(!dll_folder.empty()), std::back_inserter(command));
  return command;
}

}  // namespace

std::vector<std::string> WindowsCommand(std::string_view driver, const fs::path& programs,
                                        const fs::path& dll_folder) {
  // Windows has Direct3D 8 only for 32-bit programs; Wine has it for both.
  const char* processor = RunsNatively() && driver == "d3d8" ? "i686" : "x86_64";
  const fs::path program =
      programs / "windows" / processor / fmt::format("gnomon-driver-{}.exe", driver);
  if (!fs::exists(program)) {
    throw DeviceUnavailable(program.string() + " was not built; it needs MinGW");
  }
  try {
    std::vector<std::string> command =
        RunsNatively() ? NativeCommand(dll_folder) : WineCommand(dll_folder);
    command.push_back(program);
    return command;
  } catch (const std::runtime_error& error) {
    throw DeviceUnavailable(error.what());
  }
}

}  // namespace gnomon
