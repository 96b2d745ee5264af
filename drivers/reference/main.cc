// The oracle behind the protocol, so that it can be judged and timed like any device.
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "drivers/common/driver_main.h"
#include "reference/base/input_error.h"
#include "reference/raster/environment.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

class ReferenceReplay final : public Replay {
 public:
  explicit ReferenceReplay(const Frame& frame) : frame_(frame), rasterizer_(std::in_place, frame) {}

  void Execute(const Command& command) override { rasterizer_->Submit(command); }

  CapturedPlanes Read(const Capture& capture) override {
    rasterizer_->Execute(capture);
    return std::move(rasterizer_->TakeCaptures().front());
  }

  void Finish() override { rasterizer_->Finish(); }

  void Rewind() override { rasterizer_.emplace(frame_); }

 private:
  const Frame& frame_;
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
    return std::make_unique<ReferenceReplay>(frame);
  }
};

std::unique_ptr<Device> Open(const std::string& name) {
  if (!name.empty()) throw InputError("the reference driver has no device \"" + name + "\"");
  ApplyRasterEnvironment();  // A bad value is reported now, not at the first frame.
  return std::make_unique<ReferenceDevice>();
}

}  // namespace
}  // namespace gnomon

int main(int argc, char** argv) {
  if (argc == 2 && std::string_view(argv[1]) == "--list-simd") {
    for (const std::string& choice : gnomon::SimdChoices()) std::puts(choice.c_str());
    return 0;
  }
  return gnomon::DriverMain(argc, argv, gnomon::Open);
}
