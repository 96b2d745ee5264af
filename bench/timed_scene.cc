#include "bench/timed_scene.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "conformance/judge/judge.h"
#include "conformance/run/goldens/hash.h"
#include "reference/frame/playback.h"
#include "reference/raster/plain/setup.h"

namespace gnomon {
namespace {

std::int64_t PixelsInRow(const SnappedTriangle& triangle, int y) {
  const Rect& bounds = triangle.bounds;
  std::int64_t first = 0;
  std::int64_t last = bounds.width - 1;
  for (const EdgeFunction& edge : triangle.edges) {
    const std::int64_t excess = edge.At(bounds.x, y) - edge.LeastInside();
    if (excess < 0 && edge.per_x <= 0) return 0;
    if (excess < 0) first = std::max(first, (edge.per_x - 1 - excess) / edge.per_x);
    if (edge.per_x < 0) last = std::min(last, excess / -edge.per_x);
  }
  return std::max<std::int64_t>(0, last + 1 - first);
}

std::int64_t CoveredBy(const Pipeline& pipeline) {
  std::int64_t covered = 0;
  ClipPolygon scratch;
  for (std::size_t index = 0; index < pipeline.triangle_count; ++index) {
    ForEachPiece(pipeline, index, scratch,
                 [&](const SnappedTriangle& piece, const auto& /*corners*/) {
                   for (int y = piece.bounds.y; y < piece.bounds.bottom(); ++y) {
                     covered += PixelsInRow(piece, y);
                   }
                 });
  }
  return covered;
}

// Each request costs an upload and a warm-up run, and must end within the client's timeout.
constexpr benchmark::IterationCount kIterationsPerRequest = 64;

bool Counts(Measure measure, const std::string& span) {
  return measure == Measure::kFrame || span == "stencil";
}

constexpr const char* kOfOldBuild = "the old build: ";

// Other work on the machine only ever adds time.
double LeastSeconds(Measure measure, const Timings& timings) {
  double least = std::numeric_limits<double>::infinity();
  for (const SpanSeconds& spans : timings) least = std::min(least, SecondsOf(measure, spans));
  return least;
}

}  // namespace

std::map<std::string, Workload> WorkloadsOf(const Frame& frame) {
  const RasterOptions options;
  std::map<std::string, Workload> workloads;
  std::string span;
  Playback playback(frame);
  SurfaceStore surfaces(frame, options.depth_format);
  for (const Command& command : frame.commands) {
    playback.Apply(command);
    if (const auto* marker = std::get_if<Marker>(&command)) span = marker->name;
    const auto* draw = std::get_if<Draw>(&command);
    if (draw == nullptr) continue;
    Workload& workload = workloads[span];
    workload.triangles += draw->count / 3;
    const State state = EffectiveState(playback.state(), playback.binding());
    for (const Sheet& sheet : playback.binding().sheets) {
      if (!sheet.IsCovered(state)) continue;
      workload.fragments += CoveredBy(Pipeline(playback, *draw, options, surfaces, sheet.sample));
    }
  }
  return workloads;
}

double SecondsOf(Measure measure, const SpanSeconds& spans) {
  double sum = 0;
  for (const auto& [name, seconds] : spans) {
    if (Counts(measure, name)) sum += seconds;
  }
  return sum;
}

bool Offers(const Frame& frame, Measure measure) {
  return measure == Measure::kFrame ||
         std::ranges::any_of(frame.commands, [&](const Command& command) {
           const auto* marker = std::get_if<Marker>(&command);
           return marker != nullptr && Counts(measure, marker->name);
         });
}

Timings TimedScene::Time(DriverClient& client, int iterations) {
  DriverReply reply = client.Time(studied_.frame(), iterations);
  if (reply.failure) error_ = (&client == old_build_ ? kOfOldBuild : "") + reply.failure->message;
  return std::move(reply.timings);
}

// The builds go first in turn, so that neither gains from the order.
Timings TimedScene::TimeInTurns(int iterations) {
  const bool old_first = turns_.size() % 2 == 0;
  Timings old;
  if (old_first) old = Time(*old_build_, iterations);
  Timings now = Time(client_, iterations);
  if (!old_first) old = Time(*old_build_, iterations);
  if (!error_) turns_.emplace_back(old, now);
  return now;
}

Timings TimedScene::TimingsFor(Measure measure, benchmark::IterationCount iterations) {
  Timings timings;
  for (std::vector<Timings>& spare = spare_[measure]; !spare.empty(); timings.clear()) {
    timings = std::move(spare.back());
    spare.pop_back();
    if (std::ssize(timings) >= iterations) return timings;
  }
  while (!error_ && std::ssize(timings) < iterations) {
    const auto count =
        static_cast<int>(std::min(kIterationsPerRequest, iterations - std::ssize(timings)));
    const Timings more = old_build_ == nullptr ? Time(client_, count) : TimeInTurns(count);
    timings.insert(timings.end(), more.begin(), more.end());
    // Google Benchmark would ask for ever more iterations.
    if (!error_ && count == kIterationsPerRequest &&
        std::ranges::all_of(more,
                            [&](const auto& each) { return SecondsOf(measure, each) == 0; })) {
      error_ = "the frame has nothing to time";
    }
  }
  // A turn already serves both measures.
  if (old_build_ == nullptr) {
    spare_[measure == Measure::kFill ? Measure::kFrame : Measure::kFill].push_back(timings);
  }
  return timings;
}

std::vector<Turn> TimedScene::TurnsOf(Measure measure) const {
  std::vector<Turn> turns;
  for (const auto& [old, now] : turns_) {
    const Turn turn{LeastSeconds(measure, old), LeastSeconds(measure, now)};
    if (turn.old > 0 && turn.now > 0) turns.push_back(turn);
  }
  return turns;
}

void TimedScene::Run(Measure measure, benchmark::State& state) {
  if (!std::exchange(judged_, true)) {
    error_ = studied_.WhyWrong(client_);
    if (!error_ && old_build_ != nullptr) {
      if (const auto reason = studied_.WhyWrong(*old_build_)) error_ = kOfOldBuild + *reason;
    }
  }
  const Timings timings = TimingsFor(measure, state.max_iterations);
  if (error_) {
    state.SkipWithError(error_->c_str());
    return;
  }
  for (auto spans = timings.begin(); state.KeepRunning(); ++spans) {
    state.SetIterationTime(SecondsOf(measure, *spans));
  }
  Workload sum;
  for (const auto& [span, workload] : studied_.Workloads()) {
    if (!Counts(measure, span)) continue;
    sum.triangles += workload.triangles;
    sum.fragments += workload.fragments;
  }
  if (sum.fragments == 0) return;  // The spread of zeros would be NaN, which JSON cannot hold.
  constexpr auto kEachSecond = benchmark::Counter::kIsIterationInvariantRate;
  state.counters["triangles"] = {static_cast<double>(sum.triangles), kEachSecond};
  state.counters["fragments"] = {static_cast<double>(sum.fragments), kEachSecond};
}

const std::map<std::string, Workload>& StudiedFrame::Workloads() {
  if (!workloads_) workloads_ = WorkloadsOf(frame_);
  return *workloads_;
}

std::optional<std::string> StudiedFrame::WhyWrong(DriverClient& client) {
  const DeviceProfile& profile = client.info().profile;
  if (const auto reason = WhyUnsupported(frame_, profile)) return "the scene " + *reason;
  const DriverReply reply = client.Run(frame_);
  if (reply.failure) return reply.failure->message;
  std::pair answer{profile, std::string()};
  for (const CapturedPlanes& each : reply.captures) {
    answer.second += HashPixels(each.color) + HashPixels(each.depth) + HashPixels(each.stencil);
  }
  if (std::ranges::find(passed_, answer) != passed_.end()) return std::nullopt;
  for (const Finding& finding : Judge(frame_, profile, reply.captures).findings) {
    if (finding.wrong_pixels == finding.marginal_pixels) continue;
    return fmt::format("{} pixels of capture {} are wrong; ({}, {}) is {}, not {}",
                       finding.wrong_pixels, reply.captures[finding.capture].name, finding.x,
                       finding.y, finding.actual, finding.permitted);
  }
  passed_.push_back(std::move(answer));
  return std::nullopt;
}

}  // namespace gnomon
