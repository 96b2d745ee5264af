// Tells a case that fails by itself from one that fails on what earlier cases left in the device.
#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "conformance/run/runner.h"

namespace gnomon {

struct LeakSetting {
  DeviceUnderTest device{};       // One driver process.
  std::function<void()> renew{};  // The next frame gets a fresh device.
  std::function<Case(std::size_t index)> make{};
  // What runs these cases in this order, on one device.
  std::function<std::string(const std::vector<std::size_t>& indices)> command_of{};
  double seconds = 0;  // No trial starts after this time.
};

struct Retrial {
  std::set<std::string> settled{};  // The failures that pass on a fresh device.
  std::vector<std::string> sentences{};
  double seconds = 0;
};

// Tries each case that failed the run on a used device again on a fresh one. If it passes there,
// this searches the cases that its process had drawn for those that make it fail, and puts them in
// its diagnosis and its command. The results are in the order in which each process drew them. An
// interruption or the end of the time keeps what has been found.
Retrial Retry(std::span<CaseResult> results, const LeakSetting& setting);

}  // namespace gnomon
