#include "drivers/vulkan/platform.h"

// clang-format off
#include <windows.h>
#include <psapi.h>
#include <vulkan/vulkan_win32.h>
// clang-format on

#include <cstdlib>
#include <vector>

#include "drivers/windows/graphics_library.h"
#include "drivers/windows/system.h"

namespace gnomon::vulkan {
namespace {

class Win32Window final : public SystemWindow {
 public:
  explicit Win32Window(const Rect& bounds) : window_(bounds.width, bounds.height) {}

  VkSurfaceKHR NewSurface(VkInstance instance, PFN_vkGetInstanceProcAddr find) const override {
    const VkWin32SurfaceCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_WIN32_SURFACE_CREATE_INFO_KHR,
                                           .hinstance = GetModuleHandleA(nullptr),
                                           .hwnd = window_.handle()};
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    FunctionOf<PFN_vkCreateWin32SurfaceKHR>(find, instance, "vkCreateWin32SurfaceKHR")(
        instance, &info, nullptr, &surface);
    return surface;
  }

  void Show() const override { ShowWindow(window_.handle(), SW_SHOWNOACTIVATE); }

 private:
  windows::Window window_;
};

class Desktop final : public Display {
 public:
  std::unique_ptr<SystemWindow> NewWindow(const Rect& bounds) const override {
    return std::make_unique<Win32Window>(bounds);
  }
};

std::vector<HMODULE> LoadedLibraries() {
  DWORD size = 0;
  EnumProcessModules(GetCurrentProcess(), nullptr, 0, &size);
  std::vector<HMODULE> libraries(size / sizeof(HMODULE));
  EnumProcessModules(GetCurrentProcess(), libraries.data(), size, &size);
  return libraries;
}

}  // namespace

PFN_vkGetInstanceProcAddr OpenLoader() {
  return windows::ExportOf<PFN_vkGetInstanceProcAddr>(windows::LoadGraphicsLibrary("vulkan-1.dll"),
                                                      "vkGetInstanceProcAddr");
}

std::map<std::string, PFN_vkGetInstanceProcAddr> LoadedIcds() {
  constexpr const char* kEntry = "vk_icdGetInstanceProcAddr";
  std::map<std::string, PFN_vkGetInstanceProcAddr> icds;
  for (const HMODULE library : LoadedLibraries()) {
    if (GetProcAddress(library, kEntry) == nullptr) continue;
    icds.emplace(windows::SourceOf(library),
                 windows::ExportOf<PFN_vkGetInstanceProcAddr>(library, kEntry));
  }
  return icds;
}

std::string FileHolding(PFN_vkVoidFunction function) {
  const HMODULE library = windows::LibraryHolding(reinterpret_cast<const void*>(function));
  return library == nullptr ? "" : windows::SourceOf(library);
}

std::string WineVersion() { return windows::WineVersion(); }

void SetVariableUnlessSet(const char* name, const char* value) {
  if (std::getenv(name) == nullptr) _putenv_s(name, value);
}

const char* SurfaceExtension() { return VK_KHR_WIN32_SURFACE_EXTENSION_NAME; }

std::unique_ptr<const Display> OpenDisplay() { return std::make_unique<Desktop>(); }

}  // namespace gnomon::vulkan
