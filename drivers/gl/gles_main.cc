#include "drivers/common/driver_main.h"
#include "drivers/gl/egl_device.h"

int main(int argc, char** argv) {
  return gnomon::DriverMain(argc, argv, [](const std::string& name) {
    return gnomon::gl::OpenEglDevice(name, gnomon::gl::ClientApi::kOpenGlEs);
  });
}
