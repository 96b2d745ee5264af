#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "reference/base/enum_names.h"
#include "reference/frame/frame.h"

namespace gnomon {

// All that the suite may know of a device when it chooses cases and judges them.
struct DeviceProfile {
  std::optional<Api> api{};  // None for the oracle, which follows whichever API a frame names.
  int subpixel_bits = 8;
  DepthFormat depth_format = DepthFormat::kD24S8;  // For a target that names none.
  int max_image_size = kMaxImageSize;
  std::set<Capability> capabilities{};
  int subtexel_bits = 4;  // Only Vulkan reports them; this is the least that it permits.
  SamplePatterns sample_positions{};  // One for each count among the capabilities.
  friend bool operator==(const DeviceProfile&, const DeviceProfile&) = default;
};

DeviceProfile OracleProfile();

constexpr Capability CapabilityOf(DepthFormat format) {
  return FromName<Capability>(NameOf(format)).value();
}

// A device without a stencil buffer reports none of kUsualFormats.
bool HasStencil(const DeviceProfile& profile);

constexpr DepthFormat DepthFormatOf(const Target& target, const DeviceProfile& profile) {
  return target.depth_format.value_or(profile.depth_format);
}

// That of the depth that the capture reads.
DepthFormat DepthFormatOf(const Frame& frame, const Capture& capture, const DeviceProfile& profile);

std::set<Capability> RequiredCapabilities(const Frame& frame);

// A phrase such as "needs depth_bounds", or none if the device can run the frame.
std::optional<std::string> WhyUnsupported(const Frame& frame, const DeviceProfile& profile);

}  // namespace gnomon
