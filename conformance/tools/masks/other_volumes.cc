#include "conformance/tools/masks/other_volumes.h"

#include <vector>

#include "reference/render/passes/receiver.h"
#include "reference/shadow/caster.h"
#include "reference/shadow/silhouette.h"

namespace gnomon {
namespace {

// `light` is a point in the caster's space.
std::vector<Float4> OtherTriangles(const ShadowCaster& caster, const Vec4& light) {
  const auto at = [&](std::uint32_t i) { return BufferPosition(caster.positions[i]); };
  const auto beyond = [&](std::uint32_t i) {
    const Vec3& p = caster.positions[i];
    return Float4{p.x - light.x, p.y - light.y, p.z - light.z, 0};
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

Frame OtherVolumesFrame(const Scene& scene, std::size_t light) {
  Frame frame{.target = {.width = scene.width, .height = scene.height}};
  const Vec4d position = HomogeneousPosition(scene.lights[light]);
  for (const auto& [object, world] : PlaceObjects(scene)) {
    // Under a directional light a side is one triangle, and there is no far cap.
    if (position.w == 0 || !object->casts_shadow || object->mesh->triangles.empty()) continue;
    const Vec3 local = Narrow(TransformPoint(AffineInverse(world), position.xyz()));
    const std::vector<Float4> corners =
        OtherTriangles(ShadowCaster(*object->mesh), {local.x, local.y, local.z, 1});
    AddDraw({.stencil = {.test = true, .front = {.on_pass = StencilOp::kInvert}},
             .vertex_buffer = AddPositionBuffer(corners, frame.buffers),
             .matrix = ObjectToClip(scene, world)},
            0, corners.size(), frame.commands);
  }
  frame.commands.emplace_back(Capture{"end", {.stencil = true}});
  return frame;
}

}  // namespace gnomon
