// Spherical lights without shadows, as polygons that are laid over the lit ones.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "reference/frame/image.h"
#include "reference/render/passes/facets.h"
#include "reference/render/passes/light_bounds.h"

namespace gnomon {

struct SurfacePolygon {
  ConvexPolygon corners{};
  int surface = 0;  // Equal for polygons that look alike, which may therefore be fused.
  friend bool operator==(const SurfacePolygon&, const SurfacePolygon&) = default;
};

// All of one light on one plane.
struct LightPolygon {
  PlaneAxes plane{};  // Its origin is the point nearest to the light, which its normal faces.
  double height = 0;  // Of the light.
  double radius = 0;  // Of the circle that the sphere cuts from the plane.
  std::vector<SurfacePolygon> pieces{};  // The square about that circle, clipped to the polygons.
  std::vector<std::size_t> sources{};    // Those polygons, by their places in the given list.
};

// One for each plane in which the sphere reaches a polygon. It takes no account of sectors.
std::vector<LightPolygon> CutLightPolygons(const SphereLight& light,
                                           std::span<const SurfacePolygon> polygons);

// A light within one plane.
struct LightDisc {
  Vec3d color{};       // At the centre.
  double falloff = 1;  // The outer share of LightPolygon::radius over which it fades.
};

LightDisc DiscOf(const LightPolygon& polygon, const SphereLight& light);

// The disc's brightness as a texture, black at its border, and where a point of the plane is in it.
Image<Rgba8> DiscTexture(double falloff);
Vec2 DiscUv(const LightPolygon& polygon, const Vec3d& point);

// Keeps each light's polygons until its sphere, or a polygon of its sector, moves.
class LightPolygonCache {
 public:
  // Does nothing if given what is there.
  void SetSector(const std::string& sector, std::vector<SurfacePolygon> polygons);

  // The caller numbers the lights. The result is valid until the cache is next changed or used.
  const std::vector<LightPolygon>& PolygonsOf(int light, const SphereLight& sphere);

  // How often a light's polygons have been cut.
  std::size_t builds() const { return builds_; }

 private:
  struct Cut {
    SphereLight sphere{};
    std::vector<LightPolygon> polygons{};
  };

  std::map<std::string, std::vector<SurfacePolygon>> sectors_;
  std::map<int, Cut> cuts_;
  std::size_t builds_ = 0;
};

}  // namespace gnomon
