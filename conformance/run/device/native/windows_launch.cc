#include "conformance/run/device/windows_launch.h"

#include <fmt/format.h>

#include "conformance/os/windows/system_folder.h"
#include "conformance/run/device/driver_client.h"
#include "conformance/run/device/identity.h"
#include "reference/base/input_error.h"
#include "reference/base/paths.h"

namespace gnomon {

std::vector<std::string> WindowsCommand(std::string_view driver,
                                        const std::filesystem::path& programs,
                                        const std::filesystem::path& dll_folder) {
  // Windows has Direct3D 8 only for 32-bit programs; Wine has it for both.
  const bool is_32_bit = driver == "d3d8" && !exists(SystemFolder() / "d3d8.dll");
  const std::filesystem::path program =
      (is_32_bit ? programs / "i686" : programs) / fmt::format("gnomon-driver-{}.exe", driver);
  if (!exists(program)) {
    throw DeviceUnavailable(program.string() + " is missing; unpack all of the zip");
  }
  if (dll_folder.empty()) return {program.string()};
  if (driver == "reference") throw InputError("--dll-dir: the reference driver loads no DLL");
  return UnderEnvironment({{"GNOMON_DLL_DIR", Resolved(dll_folder).string()}}, {program.string()});
}

}  // namespace gnomon
