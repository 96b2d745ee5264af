#pragma once

#include <vector>

#include "conformance/judge/judge.h"
#include "conformance/judge/permitted.h"

namespace gnomon {

// Has every capability, and every freedom that an API gives. What fails here fails on any device.
DeviceProfile LoosestProfile();

// Judges many captures of one frame, far faster than Judge would. Threads may share it.
class Examiner {
 public:
  Examiner(const Frame& frame, const DeviceProfile& profile);

  // As Judge(frame, profile, captures).Fails().
  bool Fails(const Captures& captures) const;

 private:
  Rect bounds_;
  std::vector<PermittedPlanes> permitted_;  // With all that would only be marginal.
};

}  // namespace gnomon
