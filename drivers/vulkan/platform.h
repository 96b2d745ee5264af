// All that the driver asks of the operating system. The files linux_* and win32_* implement it.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "drivers/vulkan/functions.h"
#include "reference/frame/image.h"

namespace gnomon::vulkan {

// The system's loader, which stays loaded.
PFN_vkGetInstanceProcAddr OpenLoader();

// Every loaded library that has an ICD's entry point, by its path.
std::map<std::string, PFN_vkGetInstanceProcAddr> LoadedIcds();

// The path of the library. Empty if there is none.
std::string FileHolding(PFN_vkVoidFunction function);

// Empty unless the driver runs under Wine.
std::string WineVersion();

// For the loader and its layers. The user's own value stands.
void SetVariableUnlessSet(const char* name, const char* value);

// The instance extension that makes a surface of a SystemWindow.
const char* SurfaceExtension();

// One that no window manager resizes.
class SystemWindow {
 public:
  virtual ~SystemWindow() = default;

  virtual VkSurfaceKHR NewSurface(VkInstance instance, PFN_vkGetInstanceProcAddr find) const = 0;
  virtual void Show() const = 0;
};

class Display {
 public:
  virtual ~Display() = default;

  virtual std::unique_ptr<SystemWindow> NewWindow(const Rect& bounds) const = 0;
};

// Null if there is none.
std::unique_ptr<const Display> OpenDisplay();

}  // namespace gnomon::vulkan
