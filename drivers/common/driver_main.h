#pragma once

#include <memory>
#include <string>

#include "drivers/common/device.h"

namespace gnomon {

// Opens the device of that name, or the best one if the name is empty. Throws the reason if it
// cannot.
using OpenDevice = std::unique_ptr<Device> (*)(const std::string& name);

// A driver's whole `main`: reads the arguments, serves or replays, and returns the exit status.
int DriverMain(int argc, char** argv, OpenDevice open) noexcept;

}  // namespace gnomon
