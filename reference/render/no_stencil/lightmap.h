// What a lightmap holds, with no cache.
#pragma once

#include <span>
#include <string>

#include "reference/frame/image.h"
#include "reference/render/passes/facets.h"
#include "reference/render/passes/light_bounds.h"

namespace gnomon {

inline constexpr int kMaxLightmapSize = 2048;

using Lightmap = Image<Rgba8>;

// The grid of texels on one side of a polygon. Texel (x, y) is lit as the point
// origin + texel_size * (x u + y v), by lights on the normal's side.
struct LightmapGrid {
  PlaneAxes plane{};
  double texel_size = 1;
  int width = 1;
  int height = 1;
  Rgba8 base{0, 0, 0, 255};  // Every texel's value under no dynamic light.
  std::string sector{};

  constexpr Rect bounds() const { return {0, 0, width, height}; }
  friend bool operator==(const LightmapGrid&, const LightmapGrid&) = default;
};

// The smallest grid along the plane's axes whose texel centres surround the parts. Throws
// InputError if a side would exceed kMaxLightmapSize.
LightmapGrid GridAround(std::span<const ConvexPolygon> parts, const PlaneAxes& plane,
                        double texel_size);

// The texture coordinates of a point of the grid's plane.
Vec2 LightmapUv(const LightmapGrid& grid, const Vec3d& point);

// The rectangle about the circle that the light cuts from the plane; outside it the light adds 0.
Rect LitRect(const LightmapGrid& grid, const SphereLight& light);

// Adds Lambert's law times the attenuation, rounded to 256 levels and saturating, to the texels of
// `rect`, which lies in LitRect. Such sums do not depend on the order of the lights.
void AddLight(const LightmapGrid& grid, const SphereLight& light, const Rect& rect, Lightmap& map);

// The whole lightmap from nothing.
Lightmap ComputeLightmap(const LightmapGrid& grid, std::span<const SphereLight> lights);

// The nearest of 256 levels, for a value from 0; above 1 it saturates.
constexpr std::uint8_t LightLevel(double value) {
  return static_cast<std::uint8_t>((static_cast<int>(std::min(value, 1.0) * 510) + 1) / 2);
}

}  // namespace gnomon
