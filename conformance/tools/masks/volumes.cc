#include "conformance/tools/masks/volumes.h"

#include <vector>

#include "reference/render/passes/receiver.h"
#include "reference/shadow/caster.h"
#include "reference/shadow/silhouette.h"

namespace gnomon {
namespace {

// `light` is in the caster's space, and its w is 0 or 1.
std::vector<Float4> OtherTriangles(const ShadowCaster& caster, const Vec4& light) {
  const auto at = [&](std::uint32_t i) { return BufferPosition(caster.positions[i]); };
  const auto beyond = [&](std::uint32_t i) {
    const Vec3& p = caster.positions[i];
    return Float4{p.x * light.w - light.x, p.y * light.w - light.y, p.z * light.w - light.z, 0};
  };
  std::vector<Float4> corners;
  for (const auto& [from, to] : FindSilhouette(caster, light).edges) {
    corners.insert(corners.end(),
                   {at(to), at(from), beyond(to), at(from), beyond(from), beyond(to)});
  }
  for (const auto& [a, b, c] : caster.triangles) {
    corners.insert(corners.end(), {beyond(a), beyond(b), beyond(c)});
  }
  return corners;
}

}  // namespace

void AddOtherVolume(const Scene& scene, const PlacedObject& placed, std::size_t light,
                    StencilOp operation, Frame& frame) {
  const auto& [object, world] = placed;
  if (!object->casts_shadow || object->mesh->triangles.empty()) return;
  const Vec4d position = HomogeneousPosition(scene.lights[light]);
  const Matrix to_local = AffineInverse(world);
  Vec3d local = TransformPoint(to_local, position.xyz());
  if (position.w == 0) local = local - TransformPoint(to_local, Vec3d{});
  const auto [x, y, z] = Narrow(local);
  const std::vector<Float4> corners =
      OtherTriangles(ShadowCaster(*object->mesh), {x, y, z, position.w == 0 ? 0.0F : 1.0F});
  AddDraw({.stencil = {.test = true, .front = {.on_pass = operation, .reference = 1}},
           .vertex_buffer = AddPositionBuffer(corners, frame.buffers),
           .matrix = ObjectToClip(scene, world)},
          0, corners.size(), frame.commands);
}

}  // namespace gnomon
