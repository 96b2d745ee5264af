#pragma once

#include <span>
#include <string>

#include "bench/ratios.h"

namespace gnomon {

// An SVG file with a bar for each ratio, on a logarithmic scale.
std::string RatioChart(std::span<const Ratio> ratios);

// Whether a file's text came from RatioChart, and so may be replaced.
bool IsRatioChart(const std::string& text);

}  // namespace gnomon
