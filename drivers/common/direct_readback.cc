#include "drivers/common/direct_readback.h"

#include <cstdio>
#include <stdexcept>
#include <utility>

#include "drivers/common/run_frame.h"

namespace gnomon {
namespace {

// The odd width shows a wrong row pitch, and the patch a flipped or shifted image.
bool ReadsDirectly(Device& device, DepthFormat format) {
  constexpr Rect kPatch{1, 0, 2, 1};
  const Frame frame{
      .target = {5, 3, format},
      .commands = {Clear{.depth = 0.75F, .stencil = 0x96}, Clear{.stencil = 0x69, .rect = kPatch},
                   Capture{"trial", {.stencil = true}, /*direct=*/true}}};
  auto expected = Image<std::uint8_t>::Filled(5, 3, 0x96);
  for (int x = kPatch.x; x < kPatch.right(); ++x) expected.at(x, 0) = 0x69;
  try {
    return RunFrame(device, frame).front().stencil == expected;
  } catch (const std::runtime_error& error) {
    std::fprintf(stderr, "stencil cannot be read directly: %s\n", error.what());
    return false;
  }
}

class DirectReplay final : public Replay {
 public:
  explicit DirectReplay(std::unique_ptr<Replay> replay) : replay_(std::move(replay)) {}

  void Execute(const Command& command) override { replay_->Execute(command); }
  CapturedPlanes Read(const Capture& capture) override {
    return replay_->Read({capture.name, capture.planes, /*direct=*/true});
  }
  void Finish() override { replay_->Finish(); }
  void Rewind() override { replay_->Rewind(); }
  std::unique_ptr<TimerQuery> NewTimerQuery() override { return replay_->NewTimerQuery(); }

 private:
  std::unique_ptr<Replay> replay_;
};

class TriedDevice final : public Device {
 public:
  explicit TriedDevice(std::unique_ptr<Device> device)
      : device_(std::move(device)), info_(device_->Describe()) {
    const std::set<Capability>& has = info_.profile.capabilities;
    info_.bit_planes =
        !has.contains(Capability::kStencilReadback) ||
        (has.contains(Capability::kD24S8) && !ReadsDirectly(*device_, DepthFormat::kD24S8)) ||
        (has.contains(Capability::kD32FS8) && !ReadsDirectly(*device_, DepthFormat::kD32FS8));
  }

  DeviceInfo Describe() const override { return info_; }

  std::unique_ptr<Replay> Load(const Frame& frame) override {
    if (info_.bit_planes) return device_->Load(frame);
    return std::make_unique<DirectReplay>(device_->Load(frame));
  }

 private:
  std::unique_ptr<Device> device_;
  DeviceInfo info_;
};

}  // namespace

std::unique_ptr<Device> PreferDirectReadback(std::unique_ptr<Device> device) {
  return std::make_unique<TriedDevice>(std::move(device));
}

}  // namespace gnomon
