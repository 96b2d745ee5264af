// For tests: the oracle as a driver that misbehaves where a Marker's name tells it to. Its device
// "tiny" is too small for any case, "flat" has no stencil buffer, "coarse" has 4 sub-pixel bits,
// "blind" cannot read depth, "cracked" loses the middle pixel's count, "noise" returns random
// stencil, and "leaky" gives all later frames' clears the mask of a frame's first masked one.
#include <algorithm>
#include <chrono>
#include <csignal>
#include <iostream>
#include <optional>
#include <random>
#include <stdexcept>
#include <thread>
#include <utility>

#include "drivers/common/driver_main.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

// State that leaks from one frame into the next.
bool poisoned = false;
bool lost = false;
int flickers = 0;
std::optional<std::uint8_t> stuck_mask;

class ScriptedReplay final : public Replay {
 public:
  ScriptedReplay(const Frame& frame, std::string device)
      : oracle_(frame), device_(std::move(device)) {}

  void Execute(const Command& command) override {
    if (const auto* marker = std::get_if<Marker>(&command)) ActOn(marker->name);
    const auto* clear = std::get_if<Clear>(&command);
    oracle_.Execute(clear != nullptr && device_ == "leaky" ? Leaked(*clear) : command);
  }

  CapturedPlanes Read(const Capture& capture) override {
    oracle_.Execute(capture);
    if (lost) throw std::runtime_error("DEVICE_LOST");
    CapturedPlanes planes = std::move(oracle_.TakeCaptures().front());
    if (device_ == "blind") planes.depth = {};
    if (device_ == "noise") std::ranges::generate(planes.stencil.pixels, std::mt19937(1));
    if (device_ == "cracked" && !planes.stencil.empty()) {
      planes.stencil.at(planes.stencil.width / 2 - 1, planes.stencil.height / 2 - 1) = 0;
    }
    return planes;
  }

  void Finish() override {}
  void Rewind() override { throw std::logic_error("this driver is not timed"); }

 private:
  Command Leaked(Clear clear) const {
    if (!stuck_mask && clear.stencil_mask != 0xff) stuck_mask = clear.stencil_mask;
    if (!clear.native) clear.stencil_mask &= inherited_mask_;
    return clear;
  }

  void ActOn(const std::string& order) {
    std::cerr << "told to " << order << " \x1b[1m\xff<script>\n";
    if (order == "crash") std::raise(SIGKILL);
    if (order == "hang") std::this_thread::sleep_for(std::chrono::hours(1));
    if (order == "error") throw std::runtime_error("OUT_OF_MEMORY");
    if (order == "decline") throw Unsupported("no focus");
    if (order == "lose") lost = true;
    if (order == "poison") poisoned = true;
    if (order == "scribble" || (order == "flicker" && ++flickers % 2 == 0) ||
        (order == "suffer" && poisoned)) {
      oracle_.Execute(Clear{
          .color = Float4{0, 1, 0, 1}, .depth = 0.25F, .stencil = 9, .rect = Rect{3, 1, 2, 2}});
    }
  }

  Rasterizer oracle_;
  std::string device_;
  std::uint8_t inherited_mask_ = stuck_mask.value_or(0xff);
};

class ScriptedDevice final : public Device {
 public:
  explicit ScriptedDevice(std::string name) : name_(std::move(name)) {}

  DeviceInfo Describe() const override {
    DeviceInfo info{.renderer = "Scripted", .driver_version = "1", .profile = OracleProfile()};
    if (name_ == "tiny") info.profile.max_image_size = 1;
    if (name_ == "flat") info.profile.capabilities = {Capability::kDepthReadback};
    if (name_ == "coarse") info.profile.subpixel_bits = 4;
    if (name_ == "blind") info.profile.capabilities.erase(Capability::kDepthReadback);
    return info;
  }

  std::unique_ptr<Replay> Load(const Frame& frame) override {
    return std::make_unique<ScriptedReplay>(frame, name_);
  }

 private:
  std::string name_;
};

std::unique_ptr<Device> Open(const std::string& name) {
  return std::make_unique<ScriptedDevice>(name);
}

}  // namespace
}  // namespace gnomon

int main(int argc, char** argv) { return gnomon::DriverMain(argc, argv, gnomon::Open); }
