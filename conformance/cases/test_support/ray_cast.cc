#include "conformance/cases/test_support/ray_cast.h"

#if GNOMON_EMBREE_VERSION >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <memory>
#include <numbers>
#include <optional>

#include "conformance/cases/test_support/ray_cast_prism.h"

namespace gnomon {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Face {
  FaceCorners corners{};
  const SceneObject* object = nullptr;
};

void Intersect(RTCScene scene, RTCRayHit& query) {
#if GNOMON_EMBREE_VERSION >= 4
  rtcIntersect1(scene, &query);
#else
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcIntersect1(scene, &context, &query);
#endif
}

// Triangles in a space whose origin is the eye, so that floats are precise where it looks.
class Soup {
 public:
  using Filter = std::function<bool(const Face&)>;

  Soup(const Scene& scene, const std::function<bool(const SceneObject&)>& wanted) {
    for (const PlacedObject& placed : PlaceObjects(scene)) {
      if (!wanted(*placed.object)) continue;
      const Mesh& mesh = *placed.object->mesh;
      const auto place = [&](std::uint32_t vertex) {
        return Narrow(TransformPoint(placed.world, Widen(mesh.positions[vertex])) -
                      scene.camera.position);
      };
      for (const auto& [a, b, c] : mesh.triangles) {
        triangles_.push_back({{place(a), place(b), place(c)}, placed.object});
      }
    }
    RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    auto* corners = static_cast<FaceCorners*>(
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                sizeof(Vec3), 3 * triangles_.size()));
    auto* indices = static_cast<Triangle*>(rtcSetNewGeometryBuffer(
        geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(Triangle), triangles_.size()));
    for (std::uint32_t i = 0; i < triangles_.size(); ++i) {
      corners[i] = triangles_[i].corners;
      indices[i] = {3 * i, 3 * i + 1, 3 * i + 2};
    }
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_.get(), geometry);
    rtcReleaseGeometry(geometry);
    rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST);
    rtcCommitScene(scene_.get());
  }

  const std::vector<Face>& faces() const { return triangles_; }

  // The first triangle on origin + t * direction that counts, for t from `from` to `to`.
  const Face* Hit(const Vec3d& origin, const Vec3d& direction, double from, double to,
                  const Filter& counts = {}) const {
    const Vec3 o = Narrow(origin);
    const Vec3 d = Narrow(direction);
    for (auto start = static_cast<float>(from);;) {
      RTCRayHit query{};
      query.ray = {o.x, o.y, o.z, start, d.x, d.y, d.z, 0, static_cast<float>(to), ~0U, 0, 0};
      query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
      Intersect(scene_.get(), query);
      if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return nullptr;
      const Face& face = triangles_[query.hit.primID];
      if (!counts || counts(face)) return &face;
      start = std::nextafter(std::max(start, query.ray.tfar), std::numeric_limits<float>::max());
    }
  }

 private:
  std::vector<Face> triangles_;
  std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device_{rtcNewDevice("threads=1"),
                                                                    rtcReleaseDevice};
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene_{rtcNewScene(device_.get()),
                                                                 rtcReleaseScene};
};

// It advances by 1 along the line of sight, so its t is what `near` and `far` measure.
Vec3d RayThrough(double x, double y, const Scene& scene) {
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
  return forward + pixel * (x - scene.width / 2.0) * right - pixel * (y - scene.height / 2.0) * up;
}

double DistanceAlong(const Vec3d& ray, const FaceCorners& triangle) {
  const auto& [a, b, c] = triangle;
  const Vec3d normal = AreaNormal(a, b, c);
  return Dot(normal, Widen(a)) / Dot(normal, ray);
}

// Where the ray meets the triangle, moved off it by a few roundings of a float, to the side of a
// homogeneous point.
Vec3d PointJustOff(const FaceCorners& triangle, const Vec3d& ray, const Vec4d& side) {
  const auto& [a, b, c] = triangle;
  Vec3d normal = Normalize(AreaNormal(a, b, c));
  if (Dot(normal, side.xyz() - side.w * Widen(a)) < 0) normal = -normal;
  const double reach = std::max({Length(Widen(a)), Length(Widen(b)), Length(Widen(c))});
  return DistanceAlong(ray, triangle) * ray + 0x1p-22 * reach * normal;
}

// One light's shadow, as the scene's technique defines it.
class Shadow {
 public:
  Shadow(const Scene& scene, const SceneLight& light, const Soup& casters)
      : scene_(scene),
        casters_(casters),
        light_(Translation(-scene.camera.position) * HomogeneousPosition(light)),
        bounded_to_(scene.lighting.scissor || scene.lighting.depth_bounds ? light.reach.radius
                                                                          : std::nullopt) {
    for (const Face& face : casters.faces()) {
      if (face.object->shadow.volume == VolumeLook::kStencil)
        left_in_stencil_.push_back(PrismOf(face));
    }
  }

  // `seen` is null for the background.
  Sight Along(const Vec3d& ray, const Face* seen) const {
    if (IsOutOfBounds(ray, seen)) return Sight::kUndefined;
    if (seen == nullptr)
      return LooksThroughVolume(ray, kFarAway * ray) ? Sight::kShadowed : Sight::kBackground;
    const bool planar = scene_.shadow.technique == ShadowTechnique::kPlanar;
    if (planar && !seen->object->shadow.receives) return Sight::kLit;
    // A plane does not shadow itself, even as seen from its dark side.
    const Vec3d point = PointJustOff(seen->corners, ray, planar ? light_ : AsPoint({}));
    return IsBlocked(point) || LooksThroughVolume(ray, point) ? Sight::kShadowed : Sight::kLit;
  }

 private:
  static constexpr double kFarAway = 1e9;

  std::optional<double> DistanceOf(const Face& face) const {
    return face.object->shadow.distance ? face.object->shadow.distance : scene_.shadow.distance;
  }

  Prism PrismOf(const Face& face) const { return {face.corners, light_, DistanceOf(face)}; }

  bool IsOutOfBounds(const Vec3d& ray, const Face* seen) const {
    if (!bounded_to_) return false;
    return seen == nullptr ||
           Length(DistanceAlong(ray, seen->corners) * ray - light_.xyz()) >= *bounded_to_;
  }

  bool IsBlocked(const Vec3d& point) const {
    const auto reaches = [&](const Face& face) {
      return !DistanceOf(face) || PrismOf(face).EndsBeyond(point);
    };
    return casters_.Hit(point, light_.xyz() - light_.w * point, 0, light_.w == 0 ? kInfinity : 1,
                        reaches) != nullptr;
  }

  bool LooksThroughVolume(const Vec3d& ray, const Vec3d& end) const {
    const Vec3d start = scene_.camera.near_distance * ray;
    return std::ranges::any_of(left_in_stencil_,
                               [&](const Prism& each) { return each.Meets(start, end); });
  }

  const Scene& scene_;
  const Soup& casters_;
  Vec4d light_;
  std::optional<double> bounded_to_;  // The radius beyond which the light's passes may be cut.
  std::vector<Prism> left_in_stencil_;
};

// `see` gives the surface that is visible along a pixel's ray, or null.
std::vector<Image<Sight>> ShadowsOn(const Scene& scene, const SamplePosition& through,
                                    const std::function<const Face*(int, int, const Vec3d&)>& see) {
  const Soup casters(scene, &SceneObject::casts_shadow);
  std::vector<Shadow> shadows;
  shadows.reserve(scene.lights.size());
  for (const SceneLight& light : scene.lights) shadows.emplace_back(scene, light, casters);
  std::vector images(scene.lights.size(),
                     Image<Sight>::Filled(scene.width, scene.height, Sight::kBackground));
  for (int y = 0; y < scene.height; ++y) {
    for (int x = 0; x < scene.width; ++x) {
      const Vec3d ray = RayThrough(x + through[0] / 16.0, y + through[1] / 16.0, scene);
      const Face* seen = see(x, y, ray);
      for (std::size_t i = 0; i < images.size(); ++i)
        images[i].at(x, y) = shadows[i].Along(ray, seen);
    }
  }
  return images;
}

}  // namespace

std::vector<Image<Sight>> CastRays(const Scene& scene, const SamplePosition& through) {
  const Camera& camera = scene.camera;
  const Soup opaque(scene, [](const SceneObject& each) { return IsDrawn(each) && IsOpaque(each); });
  return ShadowsOn(scene, through, [&](int /*x*/, int /*y*/, const Vec3d& ray) {
    return opaque.Hit({}, ray, camera.near_distance, camera.far_distance.value_or(kInfinity));
  });
}

std::vector<Image<Sight>> CastRaysAtLayer(const Scene& scene, const Image<StoredDepth>& depths,
                                          const SamplePosition& through) {
  const Soup transparent(scene,
                         [](const SceneObject& each) { return IsDrawn(each) && !IsOpaque(each); });
  return ShadowsOn(scene, through, [&](int x, int y, const Vec3d& ray) -> const Face* {
    const double depth = DepthValue(depths.at(x, y), DepthFormat::kD24S8);
    if (depth >= kDepthAtInfinity) return nullptr;
    const double distance = scene.camera.near_distance / (1 - depth / kDepthAtInfinity);
    const auto hit = [&](const Soup::Filter& counts) {
      return transparent.Hit({}, ray, 0.999 * distance, 1.001 * distance, counts);
    };
    const Face* first = hit({});
    // Next to an outline, a depth that snapping has moved does not tell two faces apart.
    return hit([&](const Face& face) { return &face != first; }) == nullptr ? first : nullptr;
  });
}

}  // namespace gnomon
