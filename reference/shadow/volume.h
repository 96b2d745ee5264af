#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "reference/frame/state.h"
#include "reference/math/matrix.h"
#include "reference/math/vector.h"
#include "reference/shadow/caster.h"

namespace gnomon {

// A closed surface, in the caster's space, that winds round each point once for every casting
// triangle between that point and the light.
struct ShadowVolume {
  std::vector<Float4> vertices{};        // With w = 1, or at infinity, with w = 0.
  std::vector<std::uint32_t> sources{};  // For each vertex, its place in ExtrusionVertices.
  std::vector<std::uint32_t> corners{};  // Three for each triangle.
  // Triangles run counter-clockwise as seen from outside up to this corner, and clockwise from it
  // on. Those are near caps, which must keep the order of their corners to keep their depth.
  std::size_t first_turned = 0;
  std::size_t near_caps = 0;
};

// Where a volume stops short of infinity: see VolumeStyle::distance.
struct VolumeEnd {
  double distance = 0;
  Matrix object_to_world{};
};

// `light` is as for FindSilhouette. With an end, a triangle counts only as far as its far cap.
ShadowVolume BuildVolume(const ShadowCaster& caster, const Vec4& light,
                         const std::optional<VolumeEnd>& end = {});

// What Shader::kExtrude needs for any light: each welded vertex with w = 1, and then with w = 0.
std::vector<Float4> ExtrusionVertices(const ShadowCaster& caster);

// A vertex at infinity may have any length, but a clipper that mixes it with a far longer or
// shorter one loses the smaller in the larger's rounding. This brings each, by an exact power of
// two, to the size that the caster's own vertices have in clip space.
void BalanceVerticesAtInfinity(const Float4x4& object_to_clip, ShadowVolume& volume);

}  // namespace gnomon
