#include "conformance/cases/ray_cast.h"

#include <embree3/rtcore.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <memory>
#include <numbers>
#include <optional>

namespace gnomon {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

using Corners = std::array<Vec3, 3>;

// Triangles in a space whose origin is the eye, so that floats are precise where it looks.
class Soup {
 public:
  Soup(const Scene& scene, bool casters_only) {
    for (const PlacedObject& placed : PlaceObjects(scene)) {
      if (casters_only && !placed.object->casts_shadow) continue;
      const Mesh& mesh = *placed.object->mesh;
      const auto place = [&](std::uint32_t vertex) {
        return Narrow(TransformPoint(placed.world, Widen(mesh.positions[vertex])) -
                      scene.camera.position);
      };
      for (const auto& [a, b, c] : mesh.triangles) {
        triangles_.push_back({place(a), place(b), place(c)});
      }
    }
    RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    auto* corners = static_cast<Corners*>(
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                sizeof(Vec3), 3 * triangles_.size()));
    auto* indices = static_cast<Triangle*>(rtcSetNewGeometryBuffer(
        geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(Triangle), triangles_.size()));
    for (std::uint32_t i = 0; i < triangles_.size(); ++i) {
      corners[i] = triangles_[i];
      indices[i] = {3 * i, 3 * i + 1, 3 * i + 2};
    }
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_.get(), geometry);
    rtcReleaseGeometry(geometry);
    rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST);
    rtcCommitScene(scene_.get());
  }

  // The first triangle on origin + t * direction, for t from `from` to `to`.
  std::optional<Corners> Hit(const Vec3d& origin, const Vec3d& direction, double from,
                             double to) const {
    const Vec3 o = Narrow(origin);
    const Vec3 d = Narrow(direction);
    RTCRayHit query{};
    query.ray = {o.x, o.y, o.z, static_cast<float>(from), d.x, d.y, d.z, 0, static_cast<float>(to),
                 ~0U, 0,   0};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene_.get(), &context, &query);
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
    return triangles_[query.hit.primID];
  }

 private:
  std::vector<Corners> triangles_;
  std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device_{rtcNewDevice("threads=1"),
                                                                    rtcReleaseDevice};
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene_{rtcNewScene(device_.get()),
                                                                 rtcReleaseScene};
};

// It advances by 1 along the line of sight, so its t is what `near` and `far` measure.
Vec3d RayThrough(int x, int y, const Scene& scene) {
  const Camera& camera = scene.camera;
  const Vec3d forward =
      Normalize(camera.axes ? camera.axes->forward : camera.look_at - camera.position);
  const Vec3d given_up = camera.axes ? camera.axes->up : camera.up;
  const Vec3d up = Normalize(given_up - Dot(given_up, forward) * forward);
  const Vec3d across = Cross(forward, up);
  const Vec3d right = camera.axes ? Normalize(Dot(camera.axes->right, across) * across) : across;
  const auto [shorter, longer] = std::minmax(scene.width, scene.height);
  const std::array side_of_rule{scene.height, scene.width, shorter, longer};
  const double pixel = 2 * std::tan(camera.fov * std::numbers::pi / 360) /
                       side_of_rule.at(static_cast<std::size_t>(camera.fov_rule));
  return forward + pixel * (x + 0.5 - scene.width / 2.0) * right -
         pixel * (y + 0.5 - scene.height / 2.0) * up;
}

// Where the ray meets the triangle, moved off it towards the eye by a few roundings of a float.
Vec3d PointJustOff(const Corners& triangle, const Vec3d& ray) {
  const auto& [a, b, c] = triangle;
  Vec3d normal = Normalize(AreaNormal(a, b, c));
  if (Dot(normal, ray) > 0) normal = -normal;
  const double reach = std::max({Length(Widen(a)), Length(Widen(b)), Length(Widen(c))});
  return Dot(normal, Widen(a)) / Dot(normal, ray) * ray + 0x1p-22 * reach * normal;
}

}  // namespace

std::vector<Image<Sight>> CastRays(const Scene& scene) {
  const Camera& camera = scene.camera;
  const Soup visible(scene, /*casters_only=*/false);
  const Soup casters(scene, /*casters_only=*/true);
  std::vector images(scene.lights.size(),
                     Image<Sight>::Filled(scene.width, scene.height, Sight::kBackground));
  for (int y = 0; y < scene.height; ++y) {
    for (int x = 0; x < scene.width; ++x) {
      const Vec3d ray = RayThrough(x, y, scene);
      const std::optional<Corners> seen =
          visible.Hit({}, ray, camera.near_distance, camera.far_distance.value_or(kInfinity));
      if (!seen) continue;
      const Vec3d point = PointJustOff(*seen, ray);
      for (std::size_t i = 0; i < images.size(); ++i) {
        const SceneLight& light = scene.lights[i];
        const std::optional<Corners> blocker =
            light.type == LightType::kPoint
                ? casters.Hit(point, light.position - camera.position - point, 0, 1)
                : casters.Hit(point, -light.direction, 0, kInfinity);
        images[i].at(x, y) = blocker ? Sight::kShadowed : Sight::kLit;
      }
    }
  }
  return images;
}

}  // namespace gnomon
