#pragma once

#include <string>
#include <vector>

namespace gnomon {

// What gnomon-bench must know of Google Benchmark's flags.
struct BenchmarkFlags {
  std::vector<std::string> other_arguments{};  // With the program's name.
  std::string out{};
  bool console = true;        // Standard output is for people.
  bool asks_largest = false;  // The filter names the loads that take minutes and 3 GB.
};

// Gives Google Benchmark its flags. Throws InputError for one that would spoil a summary.
BenchmarkFlags TakeBenchmarkFlags(std::vector<std::string> arguments);

}  // namespace gnomon
