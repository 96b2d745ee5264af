#include "drivers/gl/gl_device.h"

#include <stdexcept>
#include <utility>

#include "drivers/common/run_frame.h"
#include "drivers/gl/gl_backend.h"
#include "drivers/gl/probe.h"
#include "drivers/gl/record/c_program.h"
#include "drivers/gl/record/recorder.h"

namespace gnomon::gl {
namespace {

class GlDevice final : public Device {
 public:
  explicit GlDevice(ContextFactory new_context)
      : new_context_(std::move(new_context)),
        keeper_(std::make_shared<SessionKeeper>(new_context_)) {
    const DeviceInfo info = Probe(keeper_);
    replaying_ = NewReplayingDevice(info, [this, profile = info.profile](const Playback& playback) {
      return NewGlBackend(keeper_, profile, playback, lean_);
    });
  }

  DeviceInfo Describe() const override { return replaying_->Describe(); }
  std::unique_ptr<Replay> Load(const Frame& frame) override { return replaying_->Load(frame); }

  Recording Record(const RecordRequest& request) override {
    const Frame& frame = request.frame;
    const DeviceInfo info = Describe();
    if (const auto reason = WhyUnsupported(frame, info.profile)) throw Unsupported(*reason);
    if (request.expected && request.expected->plane == Plane::kDepth &&
        !info.profile.capabilities.contains(Capability::kDepthReadback)) {
      throw Unsupported("the device cannot read depth");
    }
    Transcript transcript(request, info);
    const WhileRecording recording(*this, transcript);
    bool failed = false;
    try {
      const Captures captures =
          RunFrame(*this, frame, [&](const Command& command) { transcript.Begin(command); });
      failed = request.expected &&
               WrongPixelsIn(CompareRegions(*request.expected, frame, info.profile, captures)) > 0;
    } catch (const Unsupported&) {
      throw;
    } catch (const std::runtime_error&) {
      if (request.expected) throw;
      failed = true;
    }
    return {CProgramOf(transcript, /*api_failed=*/failed && !request.expected),
            ExcerptOf(transcript), failed};
  }

 private:
  // Gives the device contexts of their own for a while, so no other frame passes the recorder.
  class WhileRecording {
   public:
    WhileRecording(GlDevice& device, Transcript& transcript)
        : device_(device),
          usual_(std::exchange(device.keeper_, std::make_shared<SessionKeeper>(RecordingContexts(
                                                   device.new_context_, transcript)))) {
      device.lean_ = transcript.request().mode != RecordMode::kWhole;
    }
    WhileRecording(const WhileRecording&) = delete;
    WhileRecording& operator=(const WhileRecording&) = delete;
    ~WhileRecording() {
      device_.keeper_ = std::move(usual_);
      device_.lean_ = false;
    }

   private:
    GlDevice& device_;
    std::shared_ptr<SessionKeeper> usual_;
  };

  ContextFactory new_context_;
  std::shared_ptr<SessionKeeper> keeper_;
  bool lean_ = false;
  std::unique_ptr<Device> replaying_;
};

}  // namespace

std::unique_ptr<Device> OpenGlDevice(ContextFactory new_context) {
  // A factory may open a display when it is first asked for a window, so it must not be copied.
  return std::make_unique<GlDevice>(
      [shared = std::make_shared<ContextFactory>(std::move(new_context))](
          const ContextRequest& request) { return (*shared)(request); });
}

}  // namespace gnomon::gl
