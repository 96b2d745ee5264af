#include "drivers/d3d11/profile.h"

#include <d3d11_1.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "drivers/d3d11/surface_texture.h"

namespace gnomon::d3d11 {
namespace {

// Only the layout is on trial: a depth that is a little off is left for the cases to find.
bool ReadsDepth(const Gpu& gpu, DepthFormat format) {
  constexpr float kDepth = 0.3F;
  try {
    SurfaceTexture texture(gpu, {.width = 5, .height = 3, .depth_format = format}, false);
    gpu.context().ClearDepthStencilView(texture.DepthStencilView(),
                                        D3D11_CLEAR_DEPTH | D3D11_CLEAR_STENCIL, kDepth, 0x96);
    for (const StoredDepth stored : texture.ReadDepth().pixels) {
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

// Any quality level brings the standard pattern with it (Direct3D 11.3, section 19.2.4).
bool HasSamples(const Gpu& gpu, UINT count) {
  const auto has = [&](DXGI_FORMAT format) {
    UINT levels = 0;
    return SUCCEEDED(gpu.device().CheckMultisampleQualityLevels(format, count, &levels)) &&
           levels > 0;
  };
  return has(kColorFormat) && std::ranges::all_of(ValuesOf<DepthFormat>(), [&](DepthFormat format) {
           const std::optional<DepthFormats> formats = DxgiFormatsOf(format);
           return !formats || has(formats->attached);
         });
}

bool HasStencilOutput(const Gpu& gpu) {
  D3D11_FEATURE_DATA_D3D11_OPTIONS2 options{};
  return SUCCEEDED(gpu.device().CheckFeatureSupport(D3D11_FEATURE_D3D11_OPTIONS2, &options,
                                                    sizeof options)) &&
         options.PSSpecifiedStencilRefSupported != FALSE;
}

}  // namespace

DeviceProfile ProfileOf(const Gpu& gpu) {
  using enum Capability;
  // Feature level 10_0 requires all of these, the formats, and images of kMaxImageSize.
  DeviceProfile profile{
      .api = Api::kDirect3d11,
      .subpixel_bits = 8,  // Direct3D 11.3, section 3.4.1.
      .depth_format = kOwnDepthFormat,
      .capabilities = {kTwoSidedStencil, kScissor, kDepthClamp, kDepthBias, kIndex32, kPasses,
                       kLevels, kLayers, kFetchDepth, kFetchStencil, kDepthOutput, kWindow}};
  std::set<Capability>& has = profile.capabilities;
  for (const DepthFormat format : ValuesOf<DepthFormat>()) {
    if (DxgiFormatsOf(format)) has.insert(CapabilityOf(format));
  }
  ComPtr<ID3D11DeviceContext1> newer_context;
  if (SUCCEEDED(gpu.context().QueryInterface(IID_PPV_ARGS(&newer_context)))) has.insert(kDiscard);

  // Below 10_1, copies need not take a depth-stencil buffer, and there is no standard pattern.
  if (gpu.device().GetFeatureLevel() < D3D_FEATURE_LEVEL_10_1) return profile;
  has.insert({kStencilReadback, kCopy, kUpload});
  if (ReadsDepth(gpu, DepthFormat::kD24S8) && ReadsDepth(gpu, DepthFormat::kD32FS8)) {
    has.insert(kDepthReadback);
  }
  for (const std::vector<SamplePosition>& pattern : StandardSamplePatterns()) {
    const int count = static_cast<int>(pattern.size());
    if (!HasSamples(gpu, count)) continue;
    // Only colour is resolved, and section 19.2.4 makes that an average.
    has.insert(
        {CapabilityOfSamples(count), kSampleMask, kAlphaToCoverage, kResolve, kResolveModes});
    profile.sample_positions.push_back(pattern);
  }

  if (gpu.device().GetFeatureLevel() < D3D_FEATURE_LEVEL_11_0) return profile;
  has.insert({kReadOnly, kFetchAttached});
  if (HasStencilOutput(gpu)) has.insert(kStencilOutput);
  return profile;
}

}  // namespace gnomon::d3d11
