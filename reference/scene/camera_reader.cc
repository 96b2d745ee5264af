#include "reference/scene/camera_reader.h"

#include <fmt/format.h>

#include <cmath>

#include "reference/scene/raw_camera_reader.h"
#include "reference/scene/value_reader.h"

namespace gnomon {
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
