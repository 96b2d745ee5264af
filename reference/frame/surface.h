// The images that a frame draws to, copies between and fetches from.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "reference/base/enum_names.h"
#include "reference/frame/formats.h"
#include "reference/frame/image.h"

namespace gnomon {

enum class Plane : std::uint8_t { kColor, kDepth, kStencil };
constexpr auto NamesOf(Plane /*tag*/) { return Names("color", "depth", "stencil"); }

struct Planes {
  bool color = false;
  bool depth = false;
  bool stencil = false;

  constexpr bool& operator[](Plane plane) {
    if (plane == Plane::kColor) return color;
    return plane == Plane::kDepth ? depth : stencil;
  }
  constexpr bool Has(Plane plane) const { return Planes(*this)[plane]; }
  constexpr bool Holds(const Planes& other) const {
    return (color || !other.color) && (depth || !other.depth) && (stencil || !other.stencil);
  }

  friend constexpr bool operator==(const Planes&, const Planes&) = default;
};

constexpr Planes PlanesOf(DepthFormat format) {
  return {.depth = InfoOf(format).depth_bits > 0, .stencil = InfoOf(format).stencil_bits > 0};
}

// Values for a surface. The planes that are not empty have one size.
struct Texels {
  Image<Rgba8> color{};
  Image<StoredDepth> depth{};  // In the surface's format, which it must name.
  Image<std::uint8_t> stencil{};

  Planes planes() const { return {!color.empty(), !depth.empty(), !stencil.empty()}; }
  int width() const { return std::max({color.width, depth.width, stencil.width}); }
  int height() const { return std::max({color.height, depth.height, stencil.height}); }

  friend bool operator==(const Texels&, const Texels&) = default;
};

enum class SurfaceKind : std::uint8_t { kColor, kDepthStencil };
constexpr auto NamesOf(SurfaceKind /*tag*/) { return Names("color", "depth_stencil"); }

// It starts with kInitialContents, unless it is made with texels.
struct Surface {
  int width = 0;
  int height = 0;
  SurfaceKind kind = SurfaceKind::kDepthStencil;  // Colour is RGBA8.
  std::optional<DepthFormat> depth_format{};      // None is the device's own.
  int samples = 1;                                // 1, 2, 4 or 8.
  int levels = 1;                                 // Each halves the size, down to 1.
  int layers = 1;
  Texels texels{};  // Every plane, or none. Only with one sample, level and layer.

  constexpr Planes planes() const {
    if (kind == SurfaceKind::kColor) return {.color = true};
    return PlanesOf(depth_format.value_or(DepthFormat::kD24S8));
  }
  constexpr Rect bounds(int level = 0) const {
    return {0, 0, std::max(1, width >> level), std::max(1, height >> level)};
  }

  friend bool operator==(const Surface&, const Surface&) = default;
};

// A place in Frame::surfaces, or one of the target's two surfaces.
// NOLINTNEXTLINE(performance-enum-size): it holds other values than these two.
enum SurfaceId : int { kTargetDepthStencil = -2, kTargetColor = -1 };

constexpr SurfaceId TargetSurfaceOf(Plane plane) {
  return plane == Plane::kColor ? kTargetColor : kTargetDepthStencil;
}

// One level of some consecutive layers.
struct SurfaceView {
  SurfaceId surface = kTargetDepthStencil;
  int level = 0;
  int layer = 0;
  int layers = 1;

  constexpr bool Overlaps(const SurfaceView& other) const {
    return surface == other.surface && level == other.level && layer < other.layer + other.layers &&
           other.layer < layer + layers;
  }

  friend constexpr bool operator==(const SurfaceView&, const SurfaceView&) = default;
};

inline constexpr int kMaxSamples = 8;

// x and y in sixteenths of a pixel from its top left corner.
using SamplePosition = std::array<int, 2>;
inline constexpr SamplePosition kPixelCenter{8, 8};

// For each count of samples above 1 that a device has, the positions in the order of the samples.
using SamplePatterns = std::vector<std::vector<SamplePosition>>;

// Those of Vulkan's "Standard Sample Locations" and of Direct3D 11.3, section 19.2.4.
inline SamplePatterns StandardSamplePatterns() {
  return {{{12, 12}, {4, 4}},
          {{6, 2}, {14, 6}, {2, 10}, {10, 14}},
          {{9, 5}, {7, 11}, {13, 9}, {5, 3}, {3, 13}, {1, 7}, {11, 15}, {15, 1}}};
}

// The centre for a count that has no pattern, as 1 has not.
inline SamplePosition PositionOf(const SamplePatterns& patterns, int samples, int sample) {
  for (const std::vector<SamplePosition>& pattern : patterns) {
    if (std::ssize(pattern) == samples) return pattern[sample];
  }
  return kPixelCenter;
}

}  // namespace gnomon
