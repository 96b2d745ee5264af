#include "drivers/common/driver_main.h"
#include "drivers/gl/gl_device.h"
#include "drivers/gl/wgl_context.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

std::unique_ptr<Device> Open(const std::string& name) {
  if (!name.empty() && name != "0") {
    throw InputError("WGL has only device 0, which Windows chooses, and no device " + name);
  }
  return gl::OpenGlDevice(gl::WglContexts());
}

}  // namespace
}  // namespace gnomon

int main(int argc, char** argv) { return gnomon::DriverMain(argc, argv, gnomon::Open); }
