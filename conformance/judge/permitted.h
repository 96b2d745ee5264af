// Every value that a sound device may capture. The frame is run on sets of values in place of
// values: a pixel at which no decision is in doubt keeps exactly one stencil value.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "conformance/judge/band_judge.h"
#include "conformance/judge/margins.h"
#include "conformance/judge/permitted_planes.h"
#include "conformance/judge/possibility.h"
#include "reference/frame/capabilities.h"
#include "reference/frame/frame.h"

namespace gnomon {

// One entry for each Capture command of a valid frame.
std::vector<PermittedPlanes> Permit(const Frame& frame, const DeviceProfile& profile,
                                    JudgePath path = JudgePath::kRuns);

// What a pixel may hold at a capture. It is called for several rows at once.
using FlawVisitor = std::function<void(std::size_t capture, int x, int y, const Possibility&)>;

// Runs the frame again with every crack and sliver that its triangles may have (margins.h), and
// visits at least those of the pixels that one reaches. The mask covers the target.
void PermitFlaws(const Frame& frame, const DeviceProfile& profile, const PixelMask& pixels,
                 const FlawVisitor& visit);

// Of all captured stencil pixels, the share at which more than one value is permitted.
double FreePixelShare(const std::vector<PermittedPlanes>& permitted);

}  // namespace gnomon
