#include "drivers/common/run_frame.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <utility>

namespace gnomon {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;
using Time = std::chrono::steady_clock::time_point;

// Like a GPU, it only queues work, and the time passes when it is waited for. A draw takes a second
// for each corner; all that should not be counted takes an hour.
class QueueingReplay final : public Replay {
 public:
  explicit QueueingReplay(Time& now) : now_(now) {}

  void Execute(const Command& command) override {
    if (const auto* draw = std::get_if<Draw>(&command)) {
      queued_ += std::chrono::seconds(draw->count) + std::exchange(compilation_, 0h);
    }
    if (std::holds_alternative<UpdateBuffer>(command)) queued_ += 1h;
    if (std::holds_alternative<BreakPass>(command)) throw std::runtime_error("lost");
  }

  CapturedPlanes Read(const Capture& capture) override {
    now_ += 1h;
    return {.name = capture.name};
  }

  void Finish() override { now_ += std::exchange(queued_, 0s); }
  void Rewind() override { queued_ += 1h; }

 private:
  Time& now_;
  std::chrono::seconds queued_ = 1h;
  std::chrono::seconds compilation_ = 1h;
};

struct QueueingDevice final : Device {
  DeviceInfo Describe() const override {
    return {.profile = {.capabilities = {Capability::kD24S8}}};
  }
  std::unique_ptr<Replay> Load(const Frame& /*frame*/) override {
    return std::make_unique<QueueingReplay>(now);
  }
  Time now;
};

Frame FrameOf(std::vector<Command> commands) {
  commands.emplace_back(Capture{"end", {.stencil = true}});
  return {.target = {1, 1}, .commands = std::move(commands)};
}

TEST(TimeFrame, CountsFinishedDrawsButNoUploadCompilationOrCapture) {
  QueueingDevice device;
  const Frame frame =
      FrameOf({Draw{.count = 3}, Marker{"stencil"}, Draw{.count = 6}, UpdateBuffer{},
               Draw{.count = 12}, Capture{"a", {.stencil = true}}, Marker{"light"},
               Draw{.count = 24}, Marker{"stencil"}, Draw{.count = 48}, Marker{"empty"}});
  const SpanSeconds spans{{"", 3}, {"stencil", 66}, {"light", 24}, {"empty", 0}};

  EXPECT_THAT(TimeFrame(device, frame, 2, [&] { return device.now; }), ElementsAre(spans, spans));
}

TEST(TimeFrame, RefusesAFrameThatResetsTheDevice) {
  QueueingDevice device;
  EXPECT_THAT(
      [&] { TimeFrame(device, FrameOf({ResetDevice{}}), 1); },
      ThrowsMessage<std::runtime_error>(StartsWith("commands[0]: a reset cannot be timed")));
}

TEST(RunFrame, NamesTheCommandThatFailed) {
  QueueingDevice device;
  EXPECT_THAT([&] { RunFrame(device, FrameOf({Draw{}, BreakPass{}})); },
              ThrowsMessage<std::runtime_error>("commands[1]: lost"));
}

TEST(RunFrame, RefusesAFrameThatTheDeviceDoesNotSupport) {
  QueueingDevice device;
  EXPECT_THAT(
      [&] { RunFrame(device, FrameOf({SetState{{.scissor_test = true}}})); },
      ThrowsMessage<std::runtime_error>("the device cannot run the frame, which needs scissor"));
}

}  // namespace
}  // namespace gnomon
