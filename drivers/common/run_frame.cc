#include "drivers/common/run_frame.h"

#include <fmt/format.h>

#include <cstdlib>
#include <stdexcept>
#include <string_view>

#include "drivers/common/device.h"

namespace gnomon {
namespace {

std::unique_ptr<Replay> LoadIfSupported(Device& device, const Frame& frame) {
  if (const auto reason = WhyUnsupported(frame, device.Describe().profile)) {
    throw std::runtime_error("the device cannot run the frame, which " + *reason);
  }
  return device.Load(frame);
}

void ForEachCommand(const Frame& frame, const std::function<void(const Command&)>& visit) {
  for (std::size_t i = 0; i < frame.commands.size(); ++i) {
    try {
      visit(frame.commands[i]);
    } catch (const Unsupported&) {
      throw;
    } catch (const std::exception& error) {
      throw std::runtime_error(fmt::format("commands[{}]: {}", i, error.what()));
    }
  }
}

class WallClock final : public TimerQuery {
 public:
  WallClock(Replay& replay, const Clock& now) : replay_(replay), now_(now) {}

  void Start() override { start_ = now_(); }

  std::optional<double> StopSeconds() override {
    replay_.Finish();
    return std::chrono::duration<double>(now_() - start_).count();
  }

 private:
  Replay& replay_;
  const Clock& now_;
  std::chrono::steady_clock::time_point start_;
};

// A software device's queries leave out the work that it does on the calling thread.
std::unique_ptr<TimerQuery> ChooseTimer(const Device& device, Replay& replay, const Clock& now) {
  const char* variable = std::getenv("GNOMON_TIMER");
  const std::string_view wish = variable == nullptr ? "" : variable;
  if (wish == "query" || (wish.empty() && !device.Describe().software)) {
    if (std::unique_ptr<TimerQuery> query = replay.NewTimerQuery()) return query;
    if (!wish.empty()) throw std::runtime_error("GNOMON_TIMER: the device has no timer queries");
  } else if (!wish.empty() && wish != "wall") {
    throw std::runtime_error("GNOMON_TIMER: must be query or wall");
  }
  return std::make_unique<WallClock>(replay, now);
}

// None if the device's clock was unsteady.
std::optional<SpanSeconds> TimeOnce(Replay& replay, const Frame& frame, TimerQuery& timer) {
  SpanSeconds spans;
  std::string span;
  bool running = false;
  bool steady = true;
  bool in_pass = false;
  const auto stop = [&] {
    if (!running) return;
    const std::optional<double> seconds = timer.StopSeconds();
    steady &= seconds.has_value();
    spans[span] += seconds.value_or(0);
    running = false;
  };

  ForEachCommand(frame, [&](const Command& command) {
    if (std::holds_alternative<Capture>(command)) return;
    if (std::holds_alternative<ResetDevice>(command)) {
      throw std::runtime_error("a reset cannot be timed, as it compiles the shaders again");
    }
    in_pass = std::holds_alternative<BeginPass>(command) ||
              (in_pass && !std::holds_alternative<EndPass>(command));
    if (const auto* marker = std::get_if<Marker>(&command)) {
      if (in_pass) return;  // Waiting there would cut the pass in two.
      stop();
      span = marker->name;
      spans.try_emplace(span);
    } else if (std::holds_alternative<UpdateBuffer>(command) ||
               std::holds_alternative<UpdateTexture>(command)) {
      stop();
    } else if (!running) {
      replay.Finish();
      running = true;
      timer.Start();
    }
    replay.Execute(command);
  });
  stop();
  return steady ? std::optional(spans) : std::nullopt;
}

}  // namespace

Captures RunFrame(Device& device, const Frame& frame,
                  const std::function<void(const Command&)>& before) {
  const std::unique_ptr<Replay> replay = LoadIfSupported(device, frame);
  Captures captures;
  ForEachCommand(frame, [&](const Command& command) {
    if (before) before(command);
    if (const auto* capture = std::get_if<Capture>(&command)) {
      captures.push_back(replay->Read(*capture));
    } else {
      replay->Execute(command);
    }
  });
  replay->Finish();
  return captures;
}

Timings TimeFrame(Device& device, const Frame& frame, int iterations, const Clock& now) {
  const std::unique_ptr<Replay> replay = LoadIfSupported(device, frame);
  const std::unique_ptr<TimerQuery> timer = ChooseTimer(device, *replay, now);
  TimeOnce(*replay, frame, *timer);
  Timings timings;
  for (int tries = 0; std::ssize(timings) < iterations; ++tries) {
    if (tries / 4 > iterations)
      throw std::runtime_error("the device's clock keeps changing its rate");
    replay->Rewind();
    if (const auto spans = TimeOnce(*replay, frame, *timer)) timings.push_back(*spans);
  }
  return timings;
}

}  // namespace gnomon
