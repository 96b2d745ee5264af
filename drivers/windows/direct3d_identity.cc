#include "drivers/windows/direct3d_identity.h"

#include <fmt/format.h>

#include <vector>

#include "drivers/common/device_names.h"
#include "drivers/windows/dll_file.h"
#include "drivers/windows/graphics_library.h"
#include "drivers/windows/system.h"
#include "drivers/windows/wined3d.h"

namespace gnomon::windows {
namespace {

// A layer is several files, such as a d3d8.dll and the d3d9.dll that does its work.
std::vector<std::string> LoadedFiles() {
  std::vector<std::string> files;
  for (const char* name : {"d3d8.dll", "d3d9.dll", "d3d11.dll", "dxgi.dll"}) {
    const HMODULE library = GetModuleHandleA(name);
    if (library != nullptr && !IsWinesOwn(library)) files.push_back(BytesOf(library));
  }
  return files;
}

std::string DxvkBuild() {
  const std::vector<std::string> files = LoadedFiles();
  std::string version;
  for (const std::string& file : files) {
    if (version.empty()) version = DxvkVersionIn(file);
  }
  return fmt::format("DXVK {}{}build {}", version, version.empty() ? "" : " ", Fingerprint(files));
}

}  // namespace

DeviceInfo IdentifyDirect3d(HMODULE direct3d, const std::string& adapter,
                            const std::string& version, const std::optional<DxvkDevice>& dxvk) {
  DeviceInfo info{.library = SourceOf(direct3d), .wine = WineVersion()};
  if (dxvk) {
    // Without the claimed name, which --expect-device would find.
    info.renderer = "DXVK on " + dxvk->name;
    info.driver_version = DxvkBuild() + " on " + dxvk->driver;
    info.software = dxvk->software;
    return info;
  }
  info.renderer = RendererBehind(direct3d, adapter);
  info.driver_version = version + (HasDllFolder() ? " build " + Fingerprint(LoadedFiles()) : "");
  info.software = IsSoftwareRenderer(info.renderer);
  return info;
}

}  // namespace gnomon::windows
