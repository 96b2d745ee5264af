#include "reference/render/no_stencil/light_polygons.h"

#include <algorithm>
#include <utility>

#include "reference/render/no_stencil/lightmap.h"

namespace gnomon {
namespace {

constexpr int kDiscTexels = 64;
// The rim passes through the centres of the outermost texels.
constexpr double kDiscRadiusInTexels = (kDiscTexels - 1) / 2.0;

LightPolygon CutPlane(const SphereLight& light, PlaneAxes plane) {
  if (plane.Local(light.center).z < 0) plane = plane.Reversed();
  const double height = plane.Local(light.center).z;
  plane.origin = light.center - height * plane.normal;
  return {plane, height, CutRadius(light.radius, height)};
}

// Whether the polygon, which lies in the cut's plane, comes inside the circle.
bool MeetsCircle(const ConvexPolygon& polygon, const LightPolygon& cut) {
  std::size_t turns_left = 0;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3d from = polygon[i] - cut.plane.origin;
    const Vec3d edge = polygon[(i + 1) % polygon.size()] - polygon[i];
    const double along = std::clamp(-Dot(from, Normalize(edge)), 0.0, Length(edge));
    if (Length(from + along * Normalize(edge)) < cut.radius) return true;
    if (Dot(Cross(from, edge), cut.plane.normal) > 0) ++turns_left;
  }
  const bool holds_center = turns_left == 0 || turns_left == polygon.size();
  return holds_center;
}

ConvexPolygon ClipToSquare(ConvexPolygon polygon, const LightPolygon& cut) {
  const PlaneAxes& plane = cut.plane;
  for (const Vec3d& inwards : {plane.u, -plane.u, plane.v, -plane.v}) {
    polygon = ClipToHalfSpace(
        polygon, {inwards.x, inwards.y, inwards.z, cut.radius - Dot(inwards, plane.origin)});
  }
  return polygon;
}

void FusePieces(LightPolygon& cut) {
  std::map<int, std::vector<ConvexPolygon>> by_surface;
  for (SurfacePolygon& piece : std::exchange(cut.pieces, {})) {
    by_surface[piece.surface].push_back(std::move(piece.corners));
  }
  for (auto& [surface, pieces] : by_surface) {
    for (ConvexPolygon& fused : FusePolygons(std::move(pieces), cut.plane)) {
      cut.pieces.push_back({std::move(fused), surface});
    }
  }
}

}  // namespace

std::vector<LightPolygon> CutLightPolygons(const SphereLight& light,
                                           std::span<const SurfacePolygon> polygons) {
  std::vector<LightPolygon> cuts;
  for (std::size_t source = 0; source < polygons.size(); ++source) {
    const SurfacePolygon& polygon = polygons[source];
    if (AreaOf(polygon.corners) == 0) continue;
    const LightPolygon own = CutPlane(light, AxesOf(polygon.corners));
    if (own.height == 0 || own.radius == 0 || !MeetsCircle(polygon.corners, own)) continue;
    auto cut = std::ranges::find_if(
        cuts, [&](const LightPolygon& other) { return LiesIn(polygon.corners, other.plane); });
    if (cut == cuts.end()) cut = cuts.insert(cuts.end(), own);
    ConvexPolygon piece = ClipToSquare(polygon.corners, *cut);
    if (piece.empty()) continue;
    cut->pieces.push_back({std::move(piece), polygon.surface});
    cut->sources.push_back(source);
  }
  for (LightPolygon& cut : cuts) FusePieces(cut);
  std::erase_if(cuts, [](const LightPolygon& cut) { return cut.pieces.empty(); });
  return cuts;
}

LightDisc DiscOf(const LightPolygon& polygon, const SphereLight& light) {
  const double unfaded = CutRadius((1 - light.falloff) * light.radius, polygon.height);
  return {Attenuation(polygon.height, light.radius, light.falloff) * light.color,
          1 - unfaded / polygon.radius};
}

Image<Rgba8> DiscTexture(double falloff) {
  auto texture = Image<Rgba8>::Filled(kDiscTexels, kDiscTexels);
  for (int y = 0; y < kDiscTexels; ++y) {
    for (int x = 0; x < kDiscTexels; ++x) {
      const double distance = Length({x - kDiscRadiusInTexels, y - kDiscRadiusInTexels, 0});
      const std::uint8_t level = LightLevel(Attenuation(distance, kDiscRadiusInTexels, falloff));
      texture.at(x, y) = {level, level, level, 255};
    }
  }
  return texture;
}

Vec2 DiscUv(const LightPolygon& polygon, const Vec3d& point) {
  const Vec3d offset =
      kDiscRadiusInTexels / kDiscTexels / polygon.radius * polygon.plane.Local(point);
  return {static_cast<float>(0.5 + offset.x), static_cast<float>(0.5 + offset.y)};
}

void LightPolygonCache::SetSector(const std::string& sector, std::vector<SurfacePolygon> polygons) {
  if (sectors_[sector] == polygons) return;
  sectors_[sector] = std::move(polygons);
  std::erase_if(cuts_, [&](const auto& cut) { return cut.second.sphere.sector == sector; });
}

const std::vector<LightPolygon>& LightPolygonCache::PolygonsOf(int light,
                                                               const SphereLight& sphere) {
  const auto [place, is_new] = cuts_.try_emplace(light);
  Cut& cut = place->second;
  if (is_new || cut.sphere.center != sphere.center || cut.sphere.radius != sphere.radius ||
      cut.sphere.sector != sphere.sector) {
    cut = {sphere, CutLightPolygons(sphere, sectors_[sphere.sector])};
    ++builds_;
  }
  return cut.polygons;
}

}  // namespace gnomon
