#include <fmt/core.h>

#include <cstdlib>
#include <stdexcept>

#include "drivers/common/driver_main.h"
#include "drivers/gl/gl_device.h"
#include "drivers/gl/osmesa_context.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

bool IsBuiltIn(const std::string& name) { return name == "llvmpipe" || name == "softpipe"; }

// Mesa takes its renderer from GALLIUM_DRIVER, and a value that the user has set stands.
void ChooseRenderer(const std::string& name) {
  const char* variable = std::getenv("GALLIUM_DRIVER");
  const std::string chosen = variable == nullptr ? "" : variable;
  if (name.empty()) {
    // Mesa crashes on a renderer that it lacks, so this line is the only reason that is given.
    if (!chosen.empty() && !IsBuiltIn(chosen)) {
      fmt::print(stderr, "GALLIUM_DRIVER asks for {}, which OSMesa may not have\n", chosen);
    }
    return;
  }
  if (!IsBuiltIn(name)) {
    throw InputError(fmt::format("OSMesa's devices are llvmpipe and softpipe, not {}", name));
  }
  if (!chosen.empty() && chosen != name) {
    throw std::runtime_error(fmt::format("GALLIUM_DRIVER selects {}, not {}", chosen, name));
  }
  setenv("GALLIUM_DRIVER", name.c_str(), /*replace=*/1);
}

std::unique_ptr<Device> Open(const std::string& name) {
  ChooseRenderer(name);
  std::unique_ptr<Device> device = gl::OpenGlDevice(gl::NewOsMesaContext);
  const std::string renderer = device->Describe().renderer;
  if (!renderer.starts_with(name)) {
    throw std::runtime_error(fmt::format("the renderer is {}, not {}", renderer, name));
  }
  return device;
}

}  // namespace
}  // namespace gnomon

int main(int argc, char** argv) { return gnomon::DriverMain(argc, argv, gnomon::Open); }
