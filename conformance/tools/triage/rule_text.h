#pragma once

#include <string>

#include "conformance/tools/triage/explanation.h"
#include "drivers/protocol/device_info.h"

namespace gnomon {

// Whole lines: the rules of the device's specification from which the first wrong pixel's value
// follows, the most particular first. They are those of the culprit's stages that act on the pixel.
// Empty if the driver failed.
std::string RulesText(const Frame& frame, const Explanation& explanation, const DeviceInfo& device);

}  // namespace gnomon
