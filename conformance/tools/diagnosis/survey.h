// What is known of each case of a run before any fault is tried.
#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "conformance/cases/faults/mutants.h"
#include "conformance/tools/diagnosis/observed.h"

namespace gnomon {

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
