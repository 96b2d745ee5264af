#include <algorithm>
#include <optional>

#include "drivers/common/direct_readback.h"
#include "drivers/common/driver_main.h"
#include "drivers/d3d9/d3d_replay.h"
#include "drivers/d3d9/subpixel_bits.h"

namespace gnomon::d3d9 {
namespace {

class D3dDevice final : public Device {
 public:
  explicit D3dDevice(const std::string& name) : adapter_(name), info_(adapter_.Describe()) {
    // A measurement would take a shifted viewport for a coarse grid, and so excuse it.
    const std::optional<int> stated = adapter_.StatedSubpixelBits();
    info_.profile.subpixel_bits =
        stated ? std::min(*stated, kMostSubpixelBits) : MeasureSubpixelBits(*this);
  }

  DeviceInfo Describe() const override { return info_; }

  std::unique_ptr<Replay> Load(const Frame& frame) override { return LoadFrame(adapter_, frame); }

 private:
  Adapter adapter_;
  DeviceInfo info_;
};

std::unique_ptr<Device> Open(const std::string& name) {
  return PreferDirectReadback(std::make_unique<D3dDevice>(name));
}

}  // namespace
}  // namespace gnomon::d3d9

int main(int argc, char** argv) { return gnomon::DriverMain(argc, argv, gnomon::d3d9::Open); }
