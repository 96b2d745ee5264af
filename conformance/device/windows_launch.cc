#include "conformance/device/windows_launch.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "conformance/device/driver_client.h"
#include "conformance/device/wine_session.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

// WSL sets the variable in every session from which Windows programs can be started.
bool RunsNatively() {
  return std::getenv("WSL_INTEROP") != nullptr && std::getenv("WINE") == nullptr;
}

// WSLENV lists the variables that a Windows program gets, and /p has a path translated.
std::vector<std::string> NativeCommand(const fs::path& dll_folder) {
  if (dll_folder.empty()) return {};
  const char* shared = std::getenv("WSLENV");
  return {"env", "GNOMON_DLL_DIR=" + fs::absolute(dll_folder).string(),
          fmt::format("WSLENV=GNOMON_DLL_DIR/p:{}", shared == nullptr ? "" : shared)};
}

std::vector<std::string> WineCommand(const fs::path& dll_folder) {
  static const WineSession session;  // One for all of this process's drivers.
  std::vector<std::string> command = session.Command(!dll_folder.empty());
  if (!dll_folder.empty()) {
    std::string path = fs::weakly_canonical(fs::absolute(dll_folder));
    std::ranges::replace(path, '/', '\\');
    command.insert(command.begin(), {"env", "GNOMON_DLL_DIR=Z:" + path});
  }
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
