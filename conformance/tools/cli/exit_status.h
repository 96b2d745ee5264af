#pragma once

#include <cstdint>

#include "conformance/run/result.h"

namespace gnomon {

enum class ExitStatus : std::uint8_t {
  kSuccess = 0,
  kFailure = 1,
  kBadInput = 2,         // Bad usage, bad input, or an error of the suite.
  kNothingJudged = 125,  // `git bisect run` takes it as "skip".
};

// From the outcome of a whole run.
constexpr ExitStatus StatusOf(Verdict outcome) {
  if (outcome == Verdict::kError) return ExitStatus::kBadInput;
  if (outcome == Verdict::kUnsupported) return ExitStatus::kNothingJudged;
  return outcome == Verdict::kPass ? ExitStatus::kSuccess : ExitStatus::kFailure;
}

}  // namespace gnomon
