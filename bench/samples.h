// The times of one run of the benchmarks, or of a run that was saved.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace gnomon {

struct Samples {
  // By MEASURE/LOAD/IMPLEMENTATION: the seconds of one iteration, in each repetition.
  std::map<std::string, std::vector<double>> seconds{};
  // Each driver's version under its name, and the thread variables.
  std::map<std::string, std::string> context{};
  // By LOAD: the samples of a pixel, where there are several.
  std::map<std::string, int> multisampled{};
};

// Reads Google Benchmark's JSON. Throws InputError.
Samples ReadSamples(const std::filesystem::path& path);

double Median(std::vector<double> values);

// In three digits, with a unit.
std::string Duration(double seconds);

}  // namespace gnomon
