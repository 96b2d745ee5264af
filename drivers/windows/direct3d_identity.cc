#include "drivers/windows/direct3d_identity.h"

#include <fmt/format.h>
#include <windows.h>

#include <string>
#include <vector>

#include "drivers/common/device_names.h"
#include "drivers/windows/dll_file.h"
#include "drivers/windows/graphics_library.h"
#include "drivers/windows/system.h"

namespace gnomon::windows {
namespace {

std::string OpenGlRenderer() {
  const HMODULE gl = GetModuleHandleA("opengl32.dll");
  if (gl == nullptr) return "";
  const auto create = ExportOf<decltype(&wglCreateContext)>(gl, "wglCreateContext");
  const auto destroy = ExportOf<decltype(&wglDeleteContext)>(gl, "wglDeleteContext");
  const auto make_current = ExportOf<decltype(&wglMakeCurrent)>(gl, "wglMakeCurrent");
  const auto string_of = ExportOf<const char*(WINAPI*)(UINT)>(gl, "glGetString");
  constexpr UINT kGlRenderer = 0x1f01;

  const Window window;
  HDC surface = GetDC(window.handle());
  PIXELFORMATDESCRIPTOR format{};
  format.nSize = sizeof format;
  format.nVersion = 1;
  format.dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL;
  SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format);
  HGLRC context = create(surface);
  if (context == nullptr) return "";
  const char* name = make_current(surface, context) != FALSE ? string_of(kGlRenderer) : nullptr;
  std::string renderer = name == nullptr ? "" : name;
  make_current(nullptr, nullptr);
  destroy(context);
  return renderer;
}

// The adapter's name. Wine's own Direct3D makes that up, so if `direct3d` is Wine's, the OpenGL
// renderer that really draws is named too.
std::string RendererBehind(HMODULE direct3d, const std::string& adapter) {
  const std::string real = IsWinesOwn(direct3d) ? OpenGlRenderer() : "";
  return real.empty() ? adapter : "wined3d on " + real + ", posing as " + adapter;
}

// A layer is several files, such as a d3d8.dll and the d3d9.dll that does its work.
std::vector<std::string> LoadedFiles() {
  std::vector<std::string> files;
  for (const char* name :
       {"d3d8.dll", "d3d9.dll", "d3d11.dll", "d3d12.dll", "d3d12core.dll", "dxgi.dll"}) {
    const HMODULE library = GetModuleHandleA(name);
    if (library != nullptr && !IsWinesOwn(library)) files.push_back(BytesOf(library));
  }
  return files;
}

// Wine's own has no file of its own to tell its builds apart.
std::string BuildOf(const VulkanLayer& layer) {
  const std::vector<std::string> files = LoadedFiles();
  std::string version = layer.layer_version;
  for (const std::string& file : files) {
    if (version.empty() && layer.layer == "DXVK") version = DxvkVersionIn(file);
  }
  return layer.layer + (version.empty() ? "" : " " + version) +
         (files.empty() ? "" : " build " + Fingerprint(files));
}

}  // namespace

DeviceInfo IdentifyDirect3d(HMODULE direct3d, const std::string& adapter,
                            const std::string& version, const std::optional<VulkanLayer>& layer) {
  DeviceInfo info{.library = SourceOf(direct3d), .wine = WineVersion()};
  if (layer) {
    // Without the claimed name, which --expect-device would find.
    info.renderer = layer->layer + " on " + layer->name;
    info.driver_version = BuildOf(*layer) + " on " + layer->driver;
    info.software = layer->software;
    return info;
  }
  info.renderer = RendererBehind(direct3d, adapter);
  info.driver_version = version + (HasDllFolder() ? " build " + Fingerprint(LoadedFiles()) : "");
  info.software = IsSoftwareRenderer(info.renderer);
  return info;
}

}  // namespace gnomon::windows
