#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "reference/base/enum_names.h"
#include "reference/frame/frame.h"

namespace gnomon {

// What some devices lack. A driver reports only what its device does itself, and emulates none.
enum class Capability : std::uint8_t {
  kTwoSidedStencil,
  kPerFaceStencilValues,  // A reference and masks of its own for each face.
  kScissor,
  kDepthClamp,
  kDepthBias,
  kDepthBounds,
  kIndex32,
  kD24S8,
  kD32FS8,
  kDepthReadback,    // Without it, captures leave the depth plane empty and the rest is judged.
  kStencilReadback,  // The API has a call for it. Without one, a driver draws the bit planes.
  kTableShaders,     // It runs the built-in C++ shaders, as only the oracle does.
};
constexpr auto NamesOf(Capability /*tag*/) {
  return Names("two_sided_stencil", "per_face_stencil_values", "scissor", "depth_clamp",
               "depth_bias", "depth_bounds", "index32", "d24s8", "d32fs8", "depth_readback",
               "stencil_readback", "table_shaders");
}

// All that the suite may know of a device when it chooses cases and judges them.
struct DeviceProfile {
  std::optional<Api> api{};  // None for the oracle, which follows whichever API a frame names.
  int subpixel_bits = 8;
  DepthFormat depth_format = DepthFormat::kD24S8;  // For a target that names none.
  int max_image_size = kMaxImageSize;
  std::set<Capability> capabilities{};
  int subtexel_bits = 4;  // Only Vulkan reports them; this is the least that it permits.
  friend bool operator==(const DeviceProfile&, const DeviceProfile&) = default;
};

DeviceProfile OracleProfile();

constexpr Capability CapabilityOf(DepthFormat format) {
  return FromName<Capability>(NameOf(format)).value();
}

// A device without a stencil buffer reports no format that has one.
bool HasStencil(const DeviceProfile& profile);

constexpr DepthFormat DepthFormatOf(const Target& target, const DeviceProfile& profile) {
  return target.depth_format.value_or(profile.depth_format);
}

std::set<Capability> RequiredCapabilities(const Frame& frame);

// A phrase such as "needs depth_bounds", or none if the device can run the frame.
std::optional<std::string> WhyUnsupported(const Frame& frame, const DeviceProfile& profile);

}  // namespace gnomon
