// The judge: is what a device captured something that its API permits for this frame?
#pragma once

#include <algorithm>
#include <vector>

#include "conformance/judge/finding.h"
#include "conformance/judge/permitted.h"
#include "conformance/judge/permitted_planes.h"
#include "reference/frame/capabilities.h"
#include "reference/frame/captures.h"
#include "reference/frame/frame.h"

namespace gnomon {

// Has every capability, and every freedom that an API gives. What fails here fails on any device.
DeviceProfile LoosestProfile();

// Judges many captures of one frame, far faster than Judge would. Threads may share it.
class Examiner {
 public:
  Examiner(const Frame& frame, const DeviceProfile& profile);

  // As Judge(frame, profile, captures).Fails().
  bool Fails(const Captures& captures) const;

  const std::vector<PermittedPlanes>& permitted() const { return permitted_; }

 private:
  std::vector<PermittedPlanes> permitted_;  // With all that would only be marginal.
};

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
