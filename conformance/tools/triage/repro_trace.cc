#include "conformance/tools/triage/repro_trace.h"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <ranges>

#include "conformance/os/system.h"
#include "conformance/run/device/identity.h"
#include "reference/base/scratch_folder.h"

namespace gnomon {
namespace {

using CommandWords = std::vector<std::string>;

CommandWords UnderGfxreconstruct(const CommandWords& command, const std::string& file) {
  const char* own = std::getenv("VK_INSTANCE_LAYERS");
  std::string layers = "VK_LAYER_LUNARG_gfxreconstruct";
  if (own != nullptr && *own != '\0') layers += std::string(":") + own;
  return UnderEnvironment({{"VK_INSTANCE_LAYERS", layers},
                           {"GFXRECON_CAPTURE_FILE", file},
                           {"GFXRECON_CAPTURE_FILE_TIMESTAMP", "false"},
                           {"GFXRECON_CAPTURE_FILE_FLUSH", "true"},  // The driver may crash.
                           {"GFXRECON_LOG_LEVEL", "error"}},
                          command);
}

CommandWords UnderApitrace(const CommandWords& command, const std::string& file) {
  CommandWords words{"apitrace", "trace", "--api", "gl", "--output", file};
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

struct TraceTool {
  const char* name;
  const char* file;
  const char* replayer;
  const char* calls;
  CommandWords (*wrap)(const CommandWords& command, const std::string& file);
};

constexpr TraceTool kGfxreconstruct{"gfxreconstruct", "capture.gfxr", "gfxrecon-replay", "Vulkan",
                                    UnderGfxreconstruct};
constexpr TraceTool kApitrace{"apitrace", "capture.trace", "glretrace", "OpenGL", UnderApitrace};

bool IsOnPath(const char* program) {
  const char* variable = std::getenv("PATH");
  for (const auto folder : std::views::split(std::string_view(variable ? variable : ""), ':')) {
    const std::filesystem::path path(folder.begin(), folder.end());
    if (std::error_code unknown; exists(path / program, unknown)) return true;
  }
  return false;
}

}  // namespace

std::vector<std::string> TraceFiles() { return {kGfxreconstruct.file, kApitrace.file}; }

ReproTrace RecordTrace(const Reduction& reduction, const OpenedDevice& opened,
                       DeviceUnderTest device) {
  const std::optional<Api> api = device.profile.api;
  if (!api || api == Api::kOpenGl) return {};
  if (kOnWindows) return {.note = "none, as gnomon.exe starts no capture tool"};
  const bool direct3d = api != Api::kVulkan;
  if (direct3d && opened.client->info().wine.empty()) {
    return {.note = "none, as gnomon captures Direct3D only under Wine"};
  }
  // Linux's tools see only the API beneath Direct3D: Vulkan for DXVK, and OpenGL for Wine's own.
  const bool own_dlls = std::ranges::count(opened.options, "--dll-dir") > 0;
  const TraceTool& tool = direct3d && !own_dlls ? kApitrace : kGfxreconstruct;
  if (!IsOnPath(tool.replayer)) {
    return {.note = fmt::format("none, as {} is not installed", tool.name)};
  }

  const ScratchFolder folder;
  const std::filesystem::path file = folder.path() / tool.file;
  DriverLaunch launch = opened.launch;
  launch.command = tool.wrap(launch.command, file.string());
  bool alike = false;
  try {
    DriverClient client(launch, opened.timeout);
    device.profile = client.info().profile;  // A tool may hide extensions.
    device.replay = [&](const Frame& frame) { return client.Run(frame); };
    alike = FailsAlike(reduction.outcome, Try(reduction.frame, device));
  } catch (const DeviceUnavailable& error) {
    return {.note = fmt::format("none, as the driver does not start under {}: {}", tool.name,
                                error.what())};
  }
  if (!exists(file))
    return {.note = fmt::format("none, as {} saw no {} call", tool.name, tool.calls)};
  if (!alike) return {.note = fmt::format("none, as it does not fail alike under {}", tool.name)};
  return {tool.file, ReadFile(file),
          fmt::format("{}, for {}: the {} calls{} of a run that failed alike, with the frame last",
                      tool.file, tool.replayer, tool.calls, direct3d ? " beneath Direct3D" : "")};
}

}  // namespace gnomon
