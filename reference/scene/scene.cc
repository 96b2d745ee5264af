#include "reference/scene/scene.h"

namespace gnomon {
namespace {

void Place(const std::vector<SceneObject>& objects, const Matrix& parent,
           std::vector<PlacedObject>& placed) {
  for (const SceneObject& object : objects) {
    const Matrix world = parent * LocalMatrix(object);
    if (object.mesh) placed.push_back({&object, world});
    Place(object.children, world, placed);
  }
}

}  // namespace

Matrix LocalMatrix(const SceneObject& object) {
  return Translation(object.translate) * Rotation(object.rotate) * Scaling(object.scale);
}

std::vector<PlacedObject> PlaceObjects(const Scene& scene) {
  std::vector<PlacedObject> placed;
  Place(scene.objects, Matrix{}, placed);
  return placed;
}

}  // namespace gnomon
