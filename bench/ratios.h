// How many times as fast as its peers gnomon is.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "bench/samples.h"

namespace gnomon {

struct Ratio {
  std::string measure{};  // With the number of samples, if there are several.
  std::string load{};
  std::string peer{};
  double ours = 0;  // The median seconds, as is `theirs`.
  double theirs = 0;

  double factor() const { return theirs / ours; }
};

// Each benchmark against that of the same measure and load by "reference" or "gnomon". Those of one
// measure and peer are together, with numbers in loads in their order.
std::vector<Ratio> RatiosOf(const Samples& samples);

// In Markdown, with the geometric mean of each measure.
std::string RatioTable(std::span<const Ratio> ratios);

// An SVG file with a bar for each ratio, on a logarithmic scale.
std::string RatioChart(std::span<const Ratio> ratios);

}  // namespace gnomon
