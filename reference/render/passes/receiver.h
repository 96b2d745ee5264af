#pragma once

#include <optional>
#include <vector>

#include "reference/frame/frame.h"
#include "reference/render/passes/vertex_lighting.h"
#include "reference/scene/scene.h"
#include "reference/shadow/frame_part.h"

namespace gnomon {

// An object, or some of its triangles, as one frame sees it.
struct Receiver {
  const SceneObject* object = nullptr;
  Matrix world{};
  Float4x4 object_to_clip = kIdentity;
  VisibleSurface surface{};
  std::optional<BufferId> index_buffer{};  // In the frame; none if no two corners share a vertex.
};

Matrix ProjectionOf(const Scene& scene);

// Throws InputError if the matrix overflows a float.
Float4x4 ObjectToClip(const Scene& scene, const Matrix& world);

// The receiver's matrix with its depth nearer by a quarter of a pixel's width, which puts it in
// front of another surface in its plane.
Float4x4 Lifted(const Receiver& receiver, const Scene& scene);

// Adds the receiver's index buffer to the frame. An object that is not drawn gets no surface.
Receiver AddReceiver(const Scene& scene, const PlacedObject& placed, Frame& frame);

// As every vertex buffer must hold it, for the same depth in each pass.
Float4 PositionOf(const SurfaceVertex& vertex, const Receiver& receiver);

// PositionOf each vertex of the surface.
std::vector<float> PositionsOf(const Receiver& receiver);

// `vertices` has an entry for each vertex of the surface, laid out as `state` says.
void DrawReceiver(const Receiver& receiver, std::vector<float> vertices, State state, Frame& frame);

inline Float4 WithAlpha(const Vec3d& color, double alpha) {
  const Vec3 rounded = Narrow(color);
  return {rounded.x, rounded.y, rounded.z, static_cast<float>(alpha)};
}

}  // namespace gnomon
