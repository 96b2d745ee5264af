#include "drivers/common/direct_readback.h"
#include "drivers/common/driver_main.h"
#include "drivers/d3d11/d3d11_device.h"

int main(int argc, char** argv) {
  return gnomon::DriverMain(argc, argv, [](const std::string& name) {
    return gnomon::PreferDirectReadback(gnomon::d3d11::OpenD3d11Device(name));
  });
}
