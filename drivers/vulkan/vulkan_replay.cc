#include "drivers/vulkan/vulkan_replay.h"

#include <optional>

#include "drivers/vulkan/session.h"
#include "drivers/vulkan/timer.h"
#include "reference/base/overloaded.h"

namespace gnomon::vulkan {
namespace {

class VulkanReplay final : public Replay {
 public:
  VulkanReplay(Instance& instance, const Adapter& adapter, const Frame& frame)
      : instance_(instance), adapter_(adapter), playback_(frame) {
    Rebuild();
    instance_.CheckValidation();
  }

  void Execute(const Command& command) override {
    playback_.Apply(command);
    std::visit(Overloaded{
                   [&](const Clear& clear) { session_->Execute(clear, playback_.state()); },
                   [](const SetState&) {},  // A pipeline needs all of it, so it waits for a draw.
                   [&](const Draw& draw) { session_->Execute(draw, playback_.state()); },
                   [&](const UpdateBuffer& update) { session_->Execute(update); },
                   [&](const UpdateTexture& update) { session_->Execute(update); },
                   [&](const BreakPass&) { session_->InterruptPass(); },
                   [&](const EndFrame&) { session_->Finish(); },
                   [&](const ResetDevice&) { Rebuild(); },
                   [](const Marker&) {},
                   [](const Capture&) {},
               },
               command);
    instance_.CheckValidation();
  }

  CapturedPlanes Read(const Capture& capture) override {
    CapturedPlanes planes = session_->Read(capture);
    instance_.CheckValidation();
    return planes;
  }

  void Finish() override {
    session_->Finish();
    instance_.CheckValidation();
  }

  std::unique_ptr<TimerQuery> NewTimerQuery() override { return NewTimer(*session_); }

  void Rewind() override {
    playback_ = Playback(playback_.frame());
    session_->Restore(playback_);
    instance_.CheckValidation();
  }

 private:
  void Rebuild() {
    if (session_) session_->Finish();
    session_.emplace(instance_, adapter_, playback_.frame());
    session_->Restore(playback_);
  }

  Instance& instance_;
  const Adapter& adapter_;
  Playback playback_;
  std::optional<Session> session_;
};

}  // namespace

std::unique_ptr<Replay> LoadFrame(Instance& instance, const Adapter& adapter, const Frame& frame) {
  return std::make_unique<VulkanReplay>(instance, adapter, frame);
}

}  // namespace gnomon::vulkan
