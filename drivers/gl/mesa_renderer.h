// Mesa takes its renderer from the environment, where a value that the user has set stands.
#pragma once

#include <string>

#include "drivers/common/device.h"

namespace gnomon::gl {

// What GALLIUM_DRIVER names, if anything.
std::string ChosenMesaRenderer();

// Sets the variable to the renderer's name. Throws if it already names another.
void ChooseMesaRenderer(const std::string& name, const char* variable = "GALLIUM_DRIVER");

// Throws unless the device's renderer begins with the name.
void RequireRenderer(const Device& device, const std::string& name);

}  // namespace gnomon::gl
