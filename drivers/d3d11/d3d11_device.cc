#include "drivers/d3d11/d3d11_device.h"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

#include "drivers/d3d11/adapter.h"
#include "drivers/d3d11/attachments.h"
#include "drivers/d3d11/d3d11_replay.h"

namespace gnomon::d3d11 {
namespace {

// Only the layout is on trial: a depth that is a little off is left for the cases to find.
bool ReadsDepth(const Gpu& gpu, DepthFormat format) {
  constexpr float kDepth = 0.3F;
  try {
    const DepthStencilBuffer buffer(gpu, 5, 3, format);
    buffer.Clear(kDepth, 0x96);
    for (const StoredDepth stored : buffer.ReadDepth().pixels) {
      const double depth = DepthValue(stored, format);
      if (std::abs(depth - kDepth) < 0.01) continue;
      throw std::runtime_error(fmt::format("{} comes back as {:.4}", kDepth, depth));
    }
    return true;
  } catch (const std::runtime_error& error) {
    fmt::print(stderr, "depth cannot be read from {}: {}\n", NameOf(format), error.what());
    return false;
  }
}

// Feature level 10_0 requires all of these, and images of kMaxImageSize.
DeviceProfile ProfileOf(const Gpu& gpu) {
  DeviceProfile profile{
      .api = Api::kDirect3d11,
      .subpixel_bits = 8,  // Direct3D 11.3, section 3.4.1.
      .depth_format = DepthFormat::kD24S8,
      .capabilities = {Capability::kTwoSidedStencil, Capability::kScissor, Capability::kDepthClamp,
                       Capability::kDepthBias, Capability::kIndex32, Capability::kD24S8,
                       Capability::kD32FS8}};
  // Below 10_1, CopyResource need not take a depth-stencil buffer.
  if (gpu.device().GetFeatureLevel() < D3D_FEATURE_LEVEL_10_1) return profile;
  profile.capabilities.insert(Capability::kStencilReadback);
  if (ReadsDepth(gpu, DepthFormat::kD24S8) && ReadsDepth(gpu, DepthFormat::kD32FS8)) {
    profile.capabilities.insert(Capability::kDepthReadback);
  }
  return profile;
}

DeviceInfo Probe(const Adapter& adapter) {
  DeviceInfo info = adapter.Identify();
  const Gpu gpu(adapter.NewDevice());
  const int level = gpu.device().GetFeatureLevel();
  info.driver_version += fmt::format(", feature level {}_{}", level >> 12, level >> 8 & 15);
  info.profile = ProfileOf(gpu);
  return info;
}

class D3d11Device final : public Device {
 public:
  explicit D3d11Device(const std::string& name) : adapter_(name), info_(Probe(adapter_)) {}

  DeviceInfo Describe() const override { return info_; }

  std::unique_ptr<Replay> Load(const Frame& frame) override {
    return LoadFrame(adapter_, frame, info_.profile);
  }

 private:
  Adapter adapter_;
  DeviceInfo info_;
};

}  // namespace

std::unique_ptr<Device> OpenD3d11Device(const std::string& name) {
  return std::make_unique<D3d11Device>(name);
}

}  // namespace gnomon::d3d11
