#include "reference/scene/scene.h"

namespace gnomon {
namespace {

// A product with the identity could turn a -0 into 0, and so change a frame's bytes.
Matrix FromPositions(const Mesh& mesh, const Matrix& world) {
  return mesh.origin == Vec3d{} ? world : world * Translation(mesh.origin);
}

void Place(const std::vector<SceneObject>& objects, const Matrix& parent,
           std::vector<PlacedObject>& placed) {
  for (const SceneObject& object : objects) {
    const Matrix world = parent * LocalMatrix(object);
    if (object.mesh) placed.push_back({&object, FromPositions(*object.mesh, world)});
    Place(object.children, world, placed);
  }
}

}  // namespace

Matrix TransformMatrix(const Vec3d& scale, const Vec3d& rotate, const Vec3d& translate) {
  return Translation(translate) * Rotation(rotate) * Scaling(scale);
}

Vec3d TotalAmbient(const Scene& scene) {
  Vec3d total = scene.ambient;
  for (const SceneLight& light : scene.lights) total = total + light.ambient;
  return total;
}

Matrix LocalMatrix(const SceneObject& object) {
  const Matrix own = TransformMatrix(object.scale, object.rotate, object.translate);
  return object.matrix ? *object.matrix * own : own;
}

std::vector<PlacedObject> PlaceObjects(const Scene& scene) {
  std::vector<PlacedObject> placed;
  Place(scene.objects, Matrix{}, placed);
  return placed;
}

}  // namespace gnomon
