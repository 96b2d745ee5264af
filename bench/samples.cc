#include "bench/samples.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "reference/base/files.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

// Google Benchmark adds parts such as /manual_time.
std::string FirstThreeParts(const std::string& name) {
  std::size_t end = 0;
  for (int part = 0; part < 3 && end != std::string::npos; ++part) end = name.find('/', end + 1);
  return name.substr(0, end);
}

Samples SamplesOf(const nlohmann::json& saved) {
  const std::map<std::string, double> units{{"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}};
  Samples samples;
  for (const auto& [name, value] : saved.at("context").items()) {
    if (value.is_string()) samples.context[name] = value;
  }
  for (const nlohmann::json& run : saved.at("benchmarks")) {
    const double time = run.at("real_time");
    if (run.at("run_type") != "iteration" || run.value("error_occurred", false) || time <= 0)
      continue;
    samples.seconds[FirstThreeParts(run.at("name"))].push_back(time *
                                                               units.at(run.at("time_unit")));
  }
  return samples;
}

}  // namespace

Samples ReadSamples(const std::filesystem::path& path) {
  const std::string text = ReadFile(path);
  try {
    return SamplesOf(nlohmann::json::parse(text));
  } catch (const std::exception& error) {
    throw InputError(path.string() + ": not the JSON of --benchmark_out: " + error.what());
  }
}

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::string Duration(double seconds) {
  if (seconds < 0.9995e-3) return fmt::format("{:.3g} µs", 1e6 * seconds);
  return seconds < 999.5e-3 ? fmt::format("{:.3g} ms", 1e3 * seconds)
                            : fmt::format("{:.3g} s", seconds);
}

}  // namespace gnomon
