// What is known of each case of a run before any fault is tried.
#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "conformance/cases/case.h"
#include "conformance/cases/faults/mutants.h"
#include "reference/frame/captures.h"

namespace gnomon {

// A case that the device ran.
struct Observed {
  const Case* source = nullptr;
  bool failed = false;
  Captures captures{};  // Of a failure. Without them no fault can be fitted to it.
};

struct Surveyed {
  std::size_t index = 0;  // In the run.
  const Observed* observed = nullptr;
  std::size_t cost = 0;  // Of judging it once, in about a pixel's time.
  std::size_t commands = 0;
  Exposure exposure{Frame{}};
  std::set<std::string> traits{};  // What its draws and other commands use, beyond the defaults.

  const std::string& name() const { return observed->source->name; }
};

// The cheapest first.
std::vector<Surveyed> Survey(std::span<const Observed> run);

}  // namespace gnomon
