#include "reference/scene/part_readers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "reference/scene/value_reader.h"

namespace gnomon {
namespace {

enum class ClipSpace : std::uint8_t {
  kOpenGl,    // -w <= z <= w.
  kDirect3d,  // 0 <= z <= w.
  kVulkan,    // 0 <= z <= w, and y points down the image.
};
constexpr auto NamesOf(ClipSpace /*tag*/) { return Names("opengl", "direct3d", "vulkan"); }

// In radians. Numbers that are printed with six decimals tilt a plane by less.
constexpr double kMaxTiltOfNearPlane = 1e-4;

// A little beyond the fields of view that "fov" allows, at any shape of image.
constexpr double kMaxLensFactor = 1e8;

// A row of the matrix, as a function of the way from the eye.
struct AlongSight {
  double slope = 0;  // For each unit of distance along the line of sight.
  Vec3d across{};
};

AlongSight Split(const Vec3d& row, const Vec3d& forward) {
  const double slope = Dot(row, forward);
  return {slope, row - slope * forward};
}

// Clip z is slope * d + at_eye at distance d, and clip w is d. Depth is reversed if at_eye > 0.
void SetPlanes(const JsonField& field, double slope, double at_eye, ClipSpace space,
               Camera& camera) {
  const double least = space == ClipSpace::kOpenGl ? -1 : 0;
  const double near_rate = (at_eye < 0 ? least : 1) - slope;
  const double far_rate = (at_eye < 0 ? 1 : least) - slope;
  const double near_distance = near_rate == 0 ? 0 : at_eye / near_rate;
  if (near_distance < kMinLength || near_distance > kMaxNumber) {
    field.Fail(R"(it has no near plane before the eye; check "clip_space" and "matrix_order")");
  }
  camera.near_distance = near_distance;
  const double far_distance = far_rate == 0 ? 0 : at_eye / far_rate;
  if (far_distance > near_distance && far_distance <= kMaxNumber) {
    camera.far_distance = far_distance;
  }
}

// Rows x, y and w of a perspective matrix are planes that meet at the eye.
Camera CameraOf(const JsonField& field, const Matrix& world_to_clip, ClipSpace space) {
  const auto& [x, y, z, w] = world_to_clip.rows;
  const double unit = Length(w.xyz());
  if (unit == 0) field.Fail("it is orthographic, and only a perspective projection is supported");
  const Matrix pinhole{{x, y, w, Vec4d{0, 0, 0, 1}}};
  if (std::abs(AffineDeterminant(pinhole)) <= 1e-9 * Length(x.xyz()) * Length(y.xyz()) * unit) {
    field.Fail(R"(it flattens the image; check "matrix_order")");
  }
  Camera camera{.position = TransformPoint(AffineInverse(pinhole), {})};
  if (!(Length(camera.position) <= kMaxNumber)) {
    field.Fail(fmt::format("it puts the eye beyond {:g} from the origin", kMaxNumber));
  }

  const Vec3d forward = w.xyz() / unit;
  const AlongSight rightward = Split(x.xyz() / unit, forward);
  const AlongSight upward = Split(y.xyz() / (space == ClipSpace::kVulkan ? -unit : unit), forward);
  const Vec3d up = Normalize(upward.across);
  const double skew = Dot(rightward.across, up);
  const Vec3d right = rightward.across - skew * up;
  camera.axes = {Normalize(right), up, forward};
  const Lens lens{Length(right), Length(upward.across), skew, rightward.slope, upward.slope};
  if (std::max(Length(x.xyz()), Length(y.xyz())) > kMaxLensFactor * unit ||
      std::min(lens.scale_x, lens.scale_y) < 1 / kMaxLensFactor) {
    field.Fail("its field of view is too narrow or too wide");
  }
  camera.lens = lens;

  const AlongSight depth = Split(z.xyz() / unit, forward);
  if (Length(depth.across) > kMaxTiltOfNearPlane * std::max(1.0, std::abs(depth.slope))) {
    field.Fail(R"(its near plane is oblique, which is not supported; or check "matrix_order")");
  }
  SetPlanes(field, depth.slope, Dot(z, AsPoint(camera.position)) / unit, space, camera);
  return camera;
}

}  // namespace

Camera ReadRawCamera(const JsonField& field, MatrixReader& matrices) {
  const JsonField projection = field.Get("projection");
  ForbidAll(
      field,
      {"position", "look_at", "right", "up", "forward", "fov_y", "fov", "fov_rule", "near", "far"},
      R"(a camera with a "projection" takes this from its matrices)");
  const auto space = field.Find("clip_space");
  if (!space) {
    field.Fail(R"(a "projection" needs "clip_space": "opengl" (depth from -1 to 1), "direct3d" )"
               R"((0 to 1) or "vulkan" (0 to 1, with y down))");
  }
  const auto view = field.Find("view");
  const Matrix to_eye = view ? matrices.ReadAffine(*view) : Matrix{};
  return CameraOf(projection, matrices.Read(projection) * to_eye, space->Named<ClipSpace>());
}

namespace {

// About a degree, which allows for unit vectors that are typed with two decimals.
constexpr double kMaxCosineBetweenAxes = 0.02;

CameraAxes ReadAxes(const JsonField& field) {
  Forbid(field, "look_at", R"(a camera takes "look_at", or "right" and "forward", not both)");
  const CameraAxes axes{ReadDirection(field.Get("right")), ReadDirection(field.Get("up")),
                        ReadDirection(field.Get("forward"))};
  const auto check = [&](const Vec3d& a, const Vec3d& b, std::string_view names) {
    if (std::abs(Dot(Normalize(a), Normalize(b))) > kMaxCosineBetweenAxes) {
      field.Fail(fmt::format("{} are not perpendicular", names));
    }
  };
  check(axes.right, axes.up, R"("right" and "up")");
  check(axes.right, axes.forward, R"("right" and "forward")");
  check(axes.up, axes.forward, R"("up" and "forward")");
  return axes;
}

void ReadLineOfSight(const JsonField& field, Camera& camera) {
  if (const auto value = field.Find("look_at")) camera.look_at = ReadVector(*value);
  if (const auto value = field.Find("up")) camera.up = ReadDirection(*value);
  const Vec3d sight = camera.look_at - camera.position;
  if (Length(sight) < kMinLength) field.Fail(R"("position" and "look_at" are the same point)");
  if (Length(Cross(Normalize(sight), Normalize(camera.up))) < kMinLength) {
    field.Fail(R"(it looks along "up"; give an "up" that lies across the line of sight)");
  }
}

void ReadFieldOfView(const JsonField& field, Camera& camera) {
  const bool vertical = field.Find("fov_y").has_value();
  if (vertical) {
    ForbidAll(field, {"fov", "fov_rule"},
              R"(a camera takes "fov_y", or "fov" and "fov_rule", not both)");
  }
  if (const auto value = field.Find(vertical ? "fov_y" : "fov"))
    camera.fov = value->Number(0.01, 179);
  if (const auto value = field.Find("fov_rule")) camera.fov_rule = value->Named<FovRule>();
}

}  // namespace

Camera ReadCamera(const JsonField& field, MatrixReader& matrices) {
  field.AllowKeys({"position", "look_at", "right", "up", "forward", "fov_y", "fov", "fov_rule",
                   "near", "far", "view", "projection", "clip_space"});
  if (field.Find("view") || field.Find("projection") || field.Find("clip_space")) {
    return ReadRawCamera(field, matrices);
  }
  Camera camera;
  if (const auto value = field.Find("position")) camera.position = ReadVector(*value);
  ReadFieldOfView(field, camera);
  if (const auto value = field.Find("near")) {
    camera.near_distance = value->Number(kMinLength, kMaxNumber);
  }
  if (const auto value = field.Find("far")) {
    camera.far_distance = value->Number(kMinLength, kMaxNumber);
    if (*camera.far_distance <= camera.near_distance) {
      value->Fail(fmt::format("must be greater than \"near\", which is {}", camera.near_distance));
    }
  }
  if (field.Find("right") || field.Find("forward")) {
    camera.axes = ReadAxes(field);
  } else {
    ReadLineOfSight(field, camera);
  }
  return camera;
}

}  // namespace gnomon
