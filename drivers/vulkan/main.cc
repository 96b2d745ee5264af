#include <cstdlib>
#include <string>

#include "drivers/common/direct_readback.h"
#include "drivers/common/driver_main.h"
#include "drivers/vulkan/device_choice.h"
#include "drivers/vulkan/icd_library.h"
#include "drivers/vulkan/vulkan_replay.h"
#include "reference/base/input_error.h"

namespace gnomon::vulkan {
namespace {

// A misspelt value must not pass for a clean run.
bool WantsValidation() {
  const char* variable = std::getenv("GNOMON_VULKAN_VALIDATE");
  const std::string value = variable == nullptr ? "" : variable;
  if (value.empty() || value == "0" || value == "1") return value == "1";
  throw InputError("GNOMON_VULKAN_VALIDATE must be 0 or 1, not " + value);
}

class VulkanDevice final : public Device {
 public:
  explicit VulkanDevice(const std::string& name)
      : instance_(OpenLoader(), WantsValidation()),
        adapter_(Examine(instance_, ChooseDevice(instance_, name))),
        library_(IcdLibrary(LogicalDevice(instance_, adapter_))) {
    instance_.CheckValidation();
  }

  DeviceInfo Describe() const override {
    return {.renderer = adapter_.properties.deviceName,
            .driver_version = adapter_.driver_version,
            .library = library_,
            .software = adapter_.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
            .profile = adapter_.profile};
  }

  std::unique_ptr<Replay> Load(const Frame& frame) override {
    return LoadFrame(instance_, adapter_, frame);
  }

 private:
  Instance instance_;
  Adapter adapter_;
  std::string library_;
};

std::unique_ptr<Device> Open(const std::string& name) {
  PrepareLoader(name);
  return PreferDirectReadback(std::make_unique<VulkanDevice>(name));
}

}  // namespace
}  // namespace gnomon::vulkan

int main(int argc, char** argv) { return gnomon::DriverMain(argc, argv, gnomon::vulkan::Open); }
