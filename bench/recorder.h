#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "bench/samples.h"

namespace gnomon {

// Why the run gave no time, or an empty string. Google Benchmark renamed the member after 1.7.
template <typename Run>
std::string ErrorOf(const Run& run) {
  if constexpr (requires { run.skip_message; }) {
    return run.skip_message;
  } else {
    return run.error_message;
  }
}

// Keeps the times of runs, and displays them: a row for each benchmark, in the order in which they
// were registered, or else as Google Benchmark's flags ask.
class SampleRecorder final : public benchmark::BenchmarkReporter {
 public:
  SampleRecorder(Samples& samples, bool in_rows)
      : display_(in_rows ? nullptr : benchmark::CreateDefaultDisplayReporter()),
        samples_(samples) {}

  bool ReportContext(const Context& context) override;
  void ReportRuns(const std::vector<Run>& runs) override;
  void Finalize() override;

  // Whether a benchmark ended in an error.
  bool failed() const { return failed_; }

 private:
  benchmark::BenchmarkReporter* display_;  // Not owned.
  Samples& samples_;
  bool failed_ = false;
  std::size_t name_width_ = 0;
  std::map<std::int64_t, std::string> rows_;
  std::int64_t rows_shown_ = 0;
};

}  // namespace gnomon
