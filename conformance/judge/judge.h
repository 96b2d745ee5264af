// The judge: is what a device captured something that its API permits for this frame?
#pragma once

#include <algorithm>
#include <vector>

#include "conformance/judge/finding.h"
#include "conformance/judge/permitted_planes.h"
#include "reference/frame/capabilities.h"
#include "reference/frame/captures.h"
#include "reference/frame/frame.h"

namespace gnomon {

struct Judgement {
  std::vector<Finding> findings{};  // None is a pass.
  double free_pixel_share = 0;      // Of all captured stencil pixels, from 0 to 1.

  // True for a `fail`. Findings that are all marginal make a `warn`.
  bool Fails() const { return std::ranges::any_of(findings, &Finding::Fails); }
};

// The frame is valid and supported by the profile, and the captures have the names, planes and
// size that it asks for; depth may be empty, and is then not judged.
Judgement Judge(const Frame& frame, const DeviceProfile& profile, const Captures& captures);

// The same, with what Permit gave for the frame and the profile.
Judgement Judge(const Frame& frame, const DeviceProfile& profile,
                const std::vector<PermittedPlanes>& permitted, const Captures& captures);

}  // namespace gnomon
