// Did a driver update slow a scene?
#pragma once

#include <span>
#include <string>
#include <vector>

#include "bench/samples.h"

namespace gnomon {

// The new time as a multiple of the old, with its 95 % confidence interval.
struct Change {
  std::string name{};
  double factor = 1;
  double low = 1;
  double high = 1;

  bool IsSurelyPast(double slowdown_percent) const { return low > 1 + slowdown_percent / 100; }
};

// Welch's interval on the logarithms. A side with one sample borrows the other's spread. Throws
// InputError if both have only one.
Change ChangeBetween(std::span<const double> before, std::span<const double> after);

// The seconds of two builds, timed one straight after the other.
struct Turn {
  double old = 0;
  double now = 0;
};

// Student's interval on the logarithm of each turn's ratio, in which a load on the machine that
// outlasts the turn cancels. Throws InputError for fewer than two turns.
Change ChangeOver(std::span<const Turn> turns);

// Of the benchmarks that both have. Throws InputError if there is none.
std::vector<Change> ChangesBetween(const Samples& before, const Samples& after);

std::string ComparisonText(const Samples& before, const Samples& after,
                           std::span<const Change> changes, double slowdown_percent);

}  // namespace gnomon
