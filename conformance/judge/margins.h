#pragma once

#include <span>

#include "conformance/judge/finding.h"
#include "reference/frame/capabilities.h"

namespace gnomon {

// Turns kWrong into kMarginal in the findings' marks, where a triangle drawn before the capture has
// a hairline through the pixel, or writes stencil there with a facing that snapping can reverse.
// The findings are in the order of their captures.
void MarkMargins(const Frame& frame, const DeviceProfile& profile, std::span<Finding> findings);

}  // namespace gnomon
