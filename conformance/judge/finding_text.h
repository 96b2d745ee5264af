// A pixel's values, as a Finding gives them.
#pragma once

#include <string>

#include "conformance/judge/permitted_planes.h"

namespace gnomon {

// From 0 to 1.
std::string DepthText(StoredDepth depth, DepthFormat format);

// Such as "3" or "(12, 0, 0, 255)".
std::string ValueText(const CapturedPlanes& captured, Plane plane, int x, int y,
                      DepthFormat format);

// Such as "0 or 2 to 4".
std::string PermittedText(const PermittedPlanes& permitted, Plane plane, int x, int y,
                          DepthFormat format);

}  // namespace gnomon
