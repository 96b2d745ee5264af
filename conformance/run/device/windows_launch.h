#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace gnomon {

// The command that starts a Windows driver: directly on Windows and under WSL, and elsewhere, or
// under WSL if WINE is set, through Wine. `dll_folder`, unless empty, holds the graphics library to
// test. Throws DeviceUnavailable.
std::vector<std::string> WindowsCommand(std::string_view driver,
                                        const std::filesystem::path& programs,
                                        const std::filesystem::path& dll_folder);

}  // namespace gnomon
