#include "reference/render/no_stencil/lightmap.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

// The first texel within `reach` of `center`, and the count of them, all in texels.
std::pair<int, int> TexelsWithin(double center, double reach, int size) {
  const double first = std::clamp<double>(std::ceil(center - reach), 0, size);
  const double end = std::clamp<double>(std::floor(center + reach) + 1, first, size);
  return {static_cast<int>(first), static_cast<int>(end - first)};
}

}  // namespace

LightmapGrid GridAround(std::span<const ConvexPolygon> parts, const PlaneAxes& plane,
                        double texel_size) {
  const auto [low, high] = ExtentOf(parts, plane);
  const Vec3d steps = (high - low) / texel_size;
  if (std::max(steps.x, steps.y) > kMaxLightmapSize - 1) {
    throw InputError("a polygon's lightmap would be more than " + std::to_string(kMaxLightmapSize) +
                     " texels across");
  }
  LightmapGrid grid{.plane = plane,
                    .texel_size = texel_size,
                    .width = static_cast<int>(std::ceil(steps.x)) + 1,
                    .height = static_cast<int>(std::ceil(steps.y)) + 1};
  grid.plane.origin = plane.origin + low.x * plane.u + low.y * plane.v;
  return grid;
}

Vec2 LightmapUv(const LightmapGrid& grid, const Vec3d& point) {
  const Vec3d texels = grid.plane.Local(point) / grid.texel_size;
  return {static_cast<float>((texels.x + 0.5) / grid.width),
          static_cast<float>((texels.y + 0.5) / grid.height)};
}

Rect LitRect(const LightmapGrid& grid, const SphereLight& light) {
  const Vec3d center = grid.plane.Local(light.center);
  if (light.sector != grid.sector || center.z <= 0 || center.z >= light.radius) return {};
  // The slack keeps a texel on the very rim, which rounding may put on either side of it.
  const double reach = CutRadius(light.radius, center.z) + 0x1p-20 * light.radius;
  const double size = grid.texel_size;
  const auto [x, width] = TexelsWithin(center.x / size, reach / size, grid.width);
  const auto [y, height] = TexelsWithin(center.y / size, reach / size, grid.height);
  const Rect rect{x, y, width, height};
  return rect.empty() ? Rect{} : rect;
}

void AddLight(const LightmapGrid& grid, const SphereLight& light, const Rect& rect, Lightmap& map) {
  const Vec3d center = grid.plane.Local(light.center);
  const std::array color{light.color.x, light.color.y, light.color.z};
  for (int y = rect.y; y < rect.bottom(); ++y) {
    for (int x = rect.x; x < rect.right(); ++x) {
      const double distance = Length(center - Vec3d{x * grid.texel_size, y * grid.texel_size, 0});
      const double cosine = distance > center.z ? center.z / distance : 1;
      const double share = cosine * Attenuation(distance, light.radius, light.falloff);
      Rgba8& texel = map.at(x, y);
      for (int c = 0; c < 3; ++c) {
        texel[c] =
            static_cast<std::uint8_t>(std::min(255, texel[c] + LightLevel(share * color[c])));
      }
    }
  }
}

Lightmap ComputeLightmap(const LightmapGrid& grid, std::span<const SphereLight> lights) {
  Lightmap map = Lightmap::Filled(grid.width, grid.height, grid.base);
  for (const SphereLight& light : lights) AddLight(grid, light, LitRect(grid, light), map);
  return map;
}

}  // namespace gnomon
