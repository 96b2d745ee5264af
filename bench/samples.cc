#include "bench/samples.h"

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

void SampleRecorder::ReportRuns(const std::vector<Run>& runs) {
  display_->ReportRuns(runs);
  for (const Run& run : runs) {
    if (run.run_type != Run::RT_Iteration) continue;
    // The member that tells of an error has another name in each version of the library.
    if (run.iterations == 0 || run.real_accumulated_time <= 0) {
      failed_ = true;
      continue;
    }
    samples_.seconds[run.run_name.function_name].push_back(run.real_accumulated_time /
                                                           static_cast<double>(run.iterations));
  }
}

}  // namespace gnomon
