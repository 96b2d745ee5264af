// The times of one run of the benchmarks, or of a run that was saved.
#pragma once

#include <benchmark/benchmark.h>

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
};

// Reads Google Benchmark's JSON. Throws InputError.
Samples ReadSamples(const std::filesystem::path& path);

// Displays runs as Google Benchmark's flags ask, and keeps their times.
class SampleRecorder final : public benchmark::BenchmarkReporter {
 public:
  explicit SampleRecorder(Samples& samples) : samples_(samples) {}

  bool ReportContext(const Context& context) override { return display_->ReportContext(context); }
  void ReportRuns(const std::vector<Run>& runs) override;
  void Finalize() override { display_->Finalize(); }

  // Whether a benchmark ended in an error.
  bool failed() const { return failed_; }

 private:
  benchmark::BenchmarkReporter* display_ = benchmark::CreateDefaultDisplayReporter();  // Not owned.
  Samples& samples_;
  bool failed_ = false;
};

}  // namespace gnomon
