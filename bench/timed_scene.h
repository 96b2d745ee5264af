#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>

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

// One scene's frame on one device. Both must outlive it.
class TimedScene {
 public:
  TimedScene(const Frame& frame, DriverClient& client) : frame_(frame), client_(client) {}

  // Gives the benchmark the driver's times. The first call judges what the device draws, so that a
  // fast wrong answer gets an error and no figure.
  void Run(Measure measure, benchmark::State& state);

  bool failed() const { return error_.has_value(); }

 private:
  std::optional<std::string> WhyWrong() const;

  const Frame& frame_;
  DriverClient& client_;
  std::map<std::string, Workload> workloads_;
  bool judged_ = false;
  std::optional<std::string> error_;
};

}  // namespace gnomon
