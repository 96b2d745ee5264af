#include "drivers/common/run_frame.h"

#include <fmt/core.h>

#include <stdexcept>

#include "drivers/common/unsupported.h"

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

SpanSeconds TimeOnce(Replay& replay, const Frame& frame, const Clock& now) {
  SpanSeconds spans;
  std::string span;
  bool running = false;
  std::chrono::steady_clock::time_point start;
  const auto stop = [&] {
    if (!running) return;
    replay.Finish();
    spans[span] += std::chrono::duration<double>(now() - start).count();
    running = false;
  };

  ForEachCommand(frame, [&](const Command& command) {
    if (std::holds_alternative<Capture>(command)) return;
    if (std::holds_alternative<ResetDevice>(command)) {
      throw std::runtime_error("a reset cannot be timed, as it compiles the shaders again");
    }
    if (const auto* marker = std::get_if<Marker>(&command)) {
      stop();
      span = marker->name;
      spans.try_emplace(span);
    } else if (std::holds_alternative<UpdateBuffer>(command) ||
               std::holds_alternative<UpdateTexture>(command)) {
      stop();
    } else if (!running) {
      replay.Finish();
      running = true;
      start = now();
    }
    replay.Execute(command);
  });
  stop();
  return spans;
}

}  // namespace

Captures RunFrame(Device& device, const Frame& frame) {
  const std::unique_ptr<Replay> replay = LoadIfSupported(device, frame);
  Captures captures;
  ForEachCommand(frame, [&](const Command& command) {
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
  TimeOnce(*replay, frame, now);
  Timings timings;
  for (int i = 0; i < iterations; ++i) {
    replay->Rewind();
    timings.push_back(TimeOnce(*replay, frame, now));
  }
  return timings;
}

}  // namespace gnomon
