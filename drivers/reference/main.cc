// The oracle behind the protocol, so that it can be judged and timed like any device.
#include <charconv>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>

#include "drivers/common/driver_main.h"
#include "reference/base/input_error.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

int ThreadsFromEnvironment() {
  constexpr int kMaxThreads = 1024;
  const char* variable = std::getenv("GNOMON_THREADS");
  const std::string text = variable == nullptr ? "" : variable;
  if (text.empty()) return 0;
  int threads = -1;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, threads).ptr != end || threads < 0 ||
      threads > kMaxThreads) {
    throw InputError("GNOMON_THREADS must be from 0 (one for each core) to " +
                     std::to_string(kMaxThreads) + ", not \"" + text + "\"");
  }
  return threads;
}

class ReferenceReplay final : public Replay {
 public:
  ReferenceReplay(const Frame& frame, RasterOptions options)
      : frame_(frame), options_(std::move(options)), rasterizer_(std::in_place, frame_, options_) {}

  void Execute(const Command& command) override { rasterizer_->Execute(command); }

  CapturedPlanes Read(const Capture& capture) override {
    rasterizer_->Execute(capture);
    return std::move(rasterizer_->TakeCaptures().front());
  }

  void Finish() override {}  // Execute leaves nothing under way.

  void Rewind() override { rasterizer_.emplace(frame_, options_); }

 private:
  const Frame& frame_;
  RasterOptions options_;
  std::optional<Rasterizer> rasterizer_;
};

class ReferenceDevice final : public Device {
 public:
  DeviceInfo Describe() const override {
    return {.renderer = "gnomon reference",
            .driver_version = GNOMON_VERSION,
            .library = "built in",
            .software = true,
            .profile = OracleProfile()};
  }

  std::unique_ptr<Replay> Load(const Frame& frame) override {
    return std::make_unique<ReferenceReplay>(frame, options_);
  }

 private:
  RasterOptions options_{.threads = ThreadsFromEnvironment()};
};

std::unique_ptr<Device> Open(const std::string& name) {
  if (!name.empty()) throw InputError("the reference driver has no device \"" + name + "\"");
  return std::make_unique<ReferenceDevice>();
}

}  // namespace
}  // namespace gnomon

int main(int argc, char** argv) { return gnomon::DriverMain(argc, argv, gnomon::Open); }
