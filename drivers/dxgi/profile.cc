#include "drivers/dxgi/profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "drivers/dxgi/formats.h"

namespace gnomon::dxgi {
namespace {

// Only the layout is on trial: a depth that is a little off is left for the cases to find.
bool ReadsDepth(const Trials& trials, DepthFormat format) {
  constexpr float kDepth = 0.3F;
  try {
    const Image<StoredDepth> read = trials.read_cleared(
        {.width = 5, .height = 3, .depth_format = format}, {.depth = kDepth, .stencil = 0x96});
    for (const StoredDepth stored : read.pixels) {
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
bool HasSamples(const Trials& trials, int count) {
  return trials.qualities(kColorFormat, count) > 0 &&
         std::ranges::all_of(ValuesOf<DepthFormat>(), [&](DepthFormat format) {
           const std::optional<DepthFormats> formats = DxgiFormatsOf(format);
           return !formats || trials.qualities(formats->attached, count) > 0;
         });
}

}  // namespace

// It requires all of these, the formats, and images of kMaxImageSize.
DeviceProfile ProfileOfLevel10() {
  using enum Capability;
  DeviceProfile profile{
      .api = Api::kDirect3d11,
      .subpixel_bits = 8,  // Direct3D 11.3, section 3.4.1.
      .depth_format = kOwnDepthFormat,
      .capabilities = {kTwoSidedStencil, kScissor, kDepthClamp, kDepthBias, kIndex32, kPasses,
                       kLevels, kLayers, kFetchDepth, kFetchStencil, kDepthOutput, kWindow}};
  for (const DepthFormat format : ValuesOf<DepthFormat>()) {
    if (DxgiFormatsOf(format)) profile.capabilities.insert(CapabilityOf(format));
  }
  return profile;
}

DeviceProfile ProfileOfLevel10Point1(const Trials& trials) {
  using enum Capability;
  DeviceProfile profile = ProfileOfLevel10();
  std::set<Capability>& has = profile.capabilities;
  has.insert({kStencilReadback, kCopy, kUpload});
  if (ReadsDepth(trials, DepthFormat::kD24S8) && ReadsDepth(trials, DepthFormat::kD32FS8)) {
    has.insert(kDepthReadback);
  }
  for (const std::vector<SamplePosition>& pattern : StandardSamplePatterns()) {
    const int count = static_cast<int>(pattern.size());
    if (!HasSamples(trials, count)) continue;
    // Section 19.2.4 makes the resolve of colour an average.
    has.insert(
        {CapabilityOfSamples(count), kSampleMask, kAlphaToCoverage, kResolve, kResolveModes});
    profile.sample_positions.push_back(pattern);
  }
  return profile;
}

}  // namespace gnomon::dxgi
