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

// Where new back ends get their context. A replay may outlive its device, and shares this.
struct BackendSetting {
  std::shared_ptr<SessionKeeper> keeper{};
  bool lean = false;
};

// Another setting, for as long as it lives.
class SettingOverride {
 public:
  SettingOverride(BackendSetting& setting, BackendSetting other)
      : setting_(setting), usual_(std::exchange(setting, std::move(other))) {}
  SettingOverride(const SettingOverride&) = delete;
  SettingOverride& operator=(const SettingOverride&) = delete;
  ~SettingOverride() { setting_ = std::move(usual_); }

 private:
  BackendSetting& setting_;
  BackendSetting usual_;
};

class GlDevice final : public Device {
 public:
  explicit GlDevice(ContextFactory new_context) : new_context_(std::move(new_context)) {
    setting_->keeper = std::make_shared<SessionKeeper>(new_context_);
    const DeviceInfo info = Probe(setting_->keeper);
    replaying_ = NewReplayingDevice(
        info, [setting = setting_, profile = info.profile](const Playback& playback) {
          return NewGlBackend(setting->keeper, profile, playback, setting->lean);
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
    // The recording has contexts of its own, so no other frame passes the recorder.
    const SettingOverride recording(
        *setting_, {std::make_shared<SessionKeeper>(RecordingContexts(new_context_, transcript)),
                    /*lean=*/request.mode != RecordMode::kWhole});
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
  ContextFactory new_context_;
  std::shared_ptr<BackendSetting> setting_ = std::make_shared<BackendSetting>();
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
