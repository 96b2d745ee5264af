#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "conformance/judge/judge.h"
#include "conformance/judge/permitted.h"
#include "conformance/tools/diagnosis/diagnosis.h"

namespace gnomon {

enum class Bearing : std::uint8_t { kNone, kReproduces, kContradicts };

// One case of a run, to try faults on. Threads may share it. Its functions throw Interrupted.
class Trial {
 public:
  Trial(const Surveyed& surveyed, const DeviceProfile& profile);

  // The faulty frame, or none if the fault cannot change this case. `mutant` is the fault's, if
  // any.
  std::optional<Frame> Under(const Fault& fault, const std::optional<Mutant>& mutant) const;

  // For a failure. Stricter than kReproduces, and quick to say no.
  bool IsExplainedBy(const Frame& faulty) const;

  // Whether all that the mutant does here is to make draws vanish. Among thousands with a
  // condition, some do that to any draw, so such a match is no evidence.
  bool OnlyLosesDraws(const Mutant& mutant, const Frame& faulty) const;

  Bearing BearingOn(const Frame& faulty) const;

  // Whether the case fails on an oracle that draws the faulty frame in its place.
  bool Catches(const Frame& faulty) const;

 private:
  const Captures& captures() const { return surveyed_.observed->captures; }
  const Captures& Expected() const;
  Captures Draw(const Frame& frame) const;
  bool Forbids(const Frame& frame, const Captures& drawn) const;
  bool WasRightSomewhere(const Finding& finding) const;

  const Surveyed& surveyed_;
  const DeviceProfile& profile_;
  Frame frame_;
  // Each is made when first needed.
  mutable std::once_flag drawn_;
  mutable Captures expected_;
  mutable std::once_flag judged_;
  mutable std::vector<PermittedPlanes> permitted_;
  mutable std::once_flag examined_;
  mutable std::optional<Examiner> examiner_;
};

}  // namespace gnomon
