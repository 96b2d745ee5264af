#include "bench/recorder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "conformance/os/interruption.h"

namespace gnomon {
namespace {

using BenchmarkRun = benchmark::BenchmarkReporter::Run;

double SecondsOfAnIteration(const BenchmarkRun& run) {
  return run.real_accumulated_time / static_cast<double>(run.iterations);
}

std::string WithPrefix(double value) {
  for (const char* prefix : {"", " k", " M"}) {
    if (value < 999.5) return fmt::format("{:.3g}{}", value, prefix);
    value /= 1000;
  }
  return fmt::format("{:.3g} G", value);
}

// The median, the median distance from it, and the rates at that speed.
std::string FiguresOf(const std::vector<double>& seconds, const BenchmarkRun& any) {
  const double median = Median(seconds);
  std::vector<double> distances = seconds;
  for (double& each : distances) each = std::abs(each - median);
  std::string text = fmt::format("{:>9}", Duration(median));
  if (seconds.size() > 1) text += fmt::format(" ±{:>4.1f} %", 100 * Median(distances) / median);
  for (const auto& [name, rate] : any.counters) {
    const double at_median = rate * SecondsOfAnIteration(any) / median;
    text += fmt::format("  {:>8} {}/s", WithPrefix(at_median), name);
  }
  return text;
}

}  // namespace

bool SampleRecorder::ReportContext(const Context& context) {
  if (display_ != nullptr) return display_->ReportContext(context);
  name_width_ = context.name_field_width - std::string_view("/real_time").size();
  for (const auto& [name, value] : samples_.context)
    GetErrorStream() << name << ": " << value << '\n';
  return true;
}

void SampleRecorder::ReportRuns(const std::vector<Run>& runs) {
  ThrowIfInterrupted();
  if (display_ != nullptr) display_->ReportRuns(runs);
  for (const Run& run : runs) {
    if (run.run_type != Run::RT_Iteration) continue;
    const std::string& name = run.run_name.function_name;
    std::string text = "FAILED: " + ErrorOf(run);
    if (ErrorOf(run).empty() && run.real_accumulated_time > 0) {
      samples_.seconds[name].push_back(SecondsOfAnIteration(run));
      text = FiguresOf(samples_.seconds[name], run);
    } else {
      failed_ = true;
    }
    rows_[run.family_index] = fmt::format("{:<{}} {}\n", name, name_width_, text);
  }
  while (display_ == nullptr && rows_.contains(rows_shown_)) {
    GetOutputStream() << rows_[rows_shown_++] << std::flush;
  }
}

void SampleRecorder::Finalize() {
  if (display_ != nullptr) display_->Finalize();
}

}  // namespace gnomon
