#include <cstdlib>
#include <string>

#include "drivers/common/driver_main.h"
#include "drivers/vulkan/backend.h"
#include "reference/base/input_error.h"

namespace gnomon::vulkan {
namespace {

// A misspelt value must not pass for a clean run.
bool IsSwitchedOn(const std::string& name) {
  const char* variable = std::getenv(name.c_str());
  const std::string value = variable == nullptr ? "" : variable;
  if (value.empty() || value == "0" || value == "1") return value == "1";
  throw InputError(name + " must be 0 or 1, not " + value);
}

std::unique_ptr<Device> Open(const std::string& name) {
  PrepareLoader(name);
  const auto host = std::make_shared<Host>();
  host->keeps_device = !IsSwitchedOn("GNOMON_FRESH");
  // First, or a layer that connects and leaves again would make the server reset.
  host->display = OpenDisplay();
  host->instance = std::make_unique<Instance>(
      OpenLoader(), Instance::Options{.validate = IsSwitchedOn("GNOMON_VULKAN_VALIDATE"),
                                      .only_1_0 = IsSwitchedOn("GNOMON_VULKAN_1_0")});
  Instance& instance = *host->instance;
  Adapter& adapter = host->adapter = Examine(instance, ChooseDevice(instance, name));
  if (host->display && adapter.extensions.swap_chain &&
      Window(instance, *host->display, {0, 0, 1, 1}).TakesImagesOf(adapter)) {
    adapter.profile.capabilities.insert(Capability::kWindow);
  }
  host->idle_gpu = std::make_shared<Gpu>(instance, adapter);
  const DeviceInfo info{.renderer = adapter.properties.deviceName,
                        .driver_version = adapter.driver_version,
                        .library = IcdLibrary(host->idle_gpu->device),
                        .software = adapter.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
                        .wine = WineVersion(),
                        .profile = adapter.profile};
  instance.CheckValidation();
  return NewReplayingDevice(info,
                            [=](const Playback& playback) { return NewBackend(*host, playback); });
}

}  // namespace
}  // namespace gnomon::vulkan

int main(int argc, char** argv) { return gnomon::DriverMain(argc, argv, gnomon::vulkan::Open); }
