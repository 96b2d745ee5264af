#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/benchmark_output.h"

namespace gnomon {

// What gnomon-bench must know of Google Benchmark's flags.
struct BenchmarkFlags {
  std::vector<std::string> other_arguments{};  // With the program's name.
  std::optional<BenchmarkOutput> out{};        // None for a pipe or a device.
  bool console = true;                         // Standard output is for people.
  bool asks_largest = false;  // The filter names the loads that take minutes and 3 GB.
};

// Gives Google Benchmark its flags. Throws InputError for one that would spoil a summary or a file.
BenchmarkFlags TakeBenchmarkFlags(std::vector<std::string> arguments);

}  // namespace gnomon
