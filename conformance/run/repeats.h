#pragma once

#include <functional>
#include <string>

#include "conformance/run/device/driver_client.h"
#include "conformance/run/result.h"

namespace gnomon {

// Each costs a whole timeout, so a driver gets no more chances than these.
inline constexpr int kMostHangsInARow = 5;
inline constexpr int kMostHangsInARun = 20;

struct Repeats {
  DriverReply gravest{};  // The first of those with the gravest verdict.
  std::string flaky{};    // See CaseResult::flaky. A warning that comes and goes is no flake.
};

// Replays one frame so many times, unless it keeps hanging. `judge` is asked only where a reply's
// captures are new.
Repeats Repeat(int times, const std::function<DriverReply()>& replay,
               const std::function<Verdict(const Captures&)>& judge);

Verdict VerdictOf(DriverFailure::Kind kind);

}  // namespace gnomon
