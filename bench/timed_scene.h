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

// What all devices share of a frame, which must outlive it. It costs far more than a draw does.
class StudiedFrame {
 public:
  explicit StudiedFrame(const Frame& frame) : frame_(frame) {}

  const Frame& frame() const { return frame_; }
  const std::map<std::string, Workload>& Workloads();

  // Has the device draw it. The same pixels from the same profile are judged only once.
  std::optional<std::string> WhyWrong(DriverClient& client);

 private:
  const Frame& frame_;
  std::optional<std::map<std::string, Workload>> workloads_;
  std::vector<std::pair<DeviceProfile, std::string>> passed_;  // With the hashes of the captures.
};

// One frame on one device, and perhaps on an old build of it. All must outlive it.
class TimedScene {
 public:
  TimedScene(StudiedFrame& frame, DriverClient& client, DriverClient* old_build = nullptr)
      : studied_(frame), client_(client), old_build_(old_build) {}

  // Gives the benchmark the driver's times. The first call judges what each build draws, so that a
  // fast wrong answer gets an error and no figure.
  void Run(Measure measure, benchmark::State& state);

  bool failed() const { return error_.has_value(); }

  // With an old build, one for each request so far.
  std::vector<Turn> TurnsOf(Measure measure) const;

 private:
  Timings Time(DriverClient& client, int iterations);
  Timings TimeInTurns(int iterations);
  Timings TimingsFor(Measure measure, benchmark::IterationCount iterations);

  StudiedFrame& studied_;
  DriverClient& client_;
  DriverClient* old_build_;
  bool judged_ = false;
  std::optional<std::string> error_;
  // Each iteration gives both measures, so one's repetitions are kept for the other to use, once.
  std::map<Measure, std::vector<Timings>> spare_;
  std::vector<std::pair<Timings, Timings>> turns_;  // The old build's first.
};

}  // namespace gnomon
