#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bench/comparison.h"
#include "conformance/run/device/driver_client.h"
#include "reference/base/enum_names.h"
#include "reference/frame/frame.h"

namespace gnomon {

struct Workload {
  std::int64_t triangles = 0;  // As submitted.
  std::int64_t fragments = 0;  // As the oracle covers samples, before the depth and stencil tests.
};

// For the spans of each Marker name.
std::map<std::string, Workload> WorkloadsOf(const Frame& frame);

enum class Measure : std::uint8_t {
  kFill,   // The stencil passes alone, with depth already laid.
  kFrame,  // Every pass.
};
constexpr auto NamesOf(Measure /*tag*/) { return Names("fill", "frame"); }

double SecondsOf(Measure measure, const SpanSeconds& spans);

// Whether the frame has anything that the measure counts.
bool Offers(const Frame& frame, Measure measure);

// One frame on one device, and perhaps on an old build of it. All must outlive it.
class TimedScene {
 public:
  TimedScene(const Frame& frame, DriverClient& client, DriverClient* old_build = nullptr)
      : frame_(frame), client_(client), old_build_(old_build) {}

  // Gives the benchmark the driver's times. The first call judges what each build draws, so that a
  // fast wrong answer gets an error and no figure.
  void Run(Measure measure, benchmark::State& state);

  bool failed() const { return error_.has_value(); }

  // With an old build, one for each request so far.
  std::vector<Turn> TurnsOf(Measure measure) const;

 private:
  std::optional<std::string> WhyWrong(DriverClient& client) const;
  Timings Time(DriverClient& client, int iterations);
  Timings TimeInTurns(int iterations);
  Timings TimingsFor(Measure measure, benchmark::IterationCount iterations);

  const Frame& frame_;
  DriverClient& client_;
  DriverClient* old_build_;
  std::map<std::string, Workload> workloads_;
  bool judged_ = false;
  std::optional<std::string> error_;
  // Each iteration gives both measures. The latest are kept for the one that did not ask for them.
  Timings spare_;
  Measure spare_from_ = Measure::kFill;
  std::vector<std::pair<Timings, Timings>> turns_;  // The old build's first.
};

}  // namespace gnomon
