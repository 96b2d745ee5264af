#include <fmt/format.h>

#include <string>

#include "drivers/common/driver_main.h"
#include "drivers/gl/gl_device.h"
#include "drivers/gl/mesa_renderer.h"
#include "drivers/gl/osmesa_context.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

bool IsBuiltIn(const std::string& name) { return name == "llvmpipe" || name == "softpipe"; }

void ChooseRenderer(const std::string& name) {
  if (name.empty()) {
    const std::string chosen = gl::ChosenMesaRenderer();
    // Mesa crashes on a renderer that it lacks, so this line is the only reason that is given.
    if (!chosen.empty() && !IsBuiltIn(chosen)) {
      fmt::print(stderr, "GALLIUM_DRIVER asks for {}, which OSMesa may not have\n", chosen);
    }
    return;
  }
  if (!IsBuiltIn(name)) {
    throw InputError(fmt::format("OSMesa's devices are llvmpipe and softpipe, not {}", name));
  }
  gl::ChooseMesaRenderer(name);
}

std::unique_ptr<Device> Open(const std::string& name) {
  ChooseRenderer(name);
  std::unique_ptr<Device> device = gl::OpenGlDevice(gl::NewOsMesaContext);
  gl::RequireRenderer(*device, name);
  return device;
}

}  // namespace
}  // namespace gnomon

int main(int argc, char** argv) { return gnomon::DriverMain(argc, argv, gnomon::Open); }
