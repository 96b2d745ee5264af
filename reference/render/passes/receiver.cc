#include "reference/render/passes/receiver.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "reference/base/input_error.h"
#include "reference/shadow/caster.h"
#include "reference/shadow/frame_part.h"

namespace gnomon {

Matrix ProjectionOf(const Scene& scene) {
  return ProjectionMatrix(scene.camera, static_cast<double>(scene.width) / scene.height);
}

Float4x4 ObjectToClip(const Scene& scene, const Matrix& world) {
  // The view comes first, so that large translations cancel before anything scales them.
  const Matrix object_to_eye = ViewMatrix(scene.camera) * world;
  const Float4x4 matrix = Narrow(ProjectionOf(scene) * object_to_eye);
  if (!std::ranges::all_of(matrix, [](float x) { return std::isfinite(x); })) {
    throw InputError("objects: an object is too large, or too far from the camera, to be drawn");
  }
  return matrix;
}

Float4x4 Lifted(const Receiver& receiver, const Scene& scene) {
  const double pixel = 2 / (scene.height * ProjectionOf(scene).rows[1].y);
  const double share = std::min(pixel / 4, 0x1p-8);
  Float4x4 matrix = receiver.object_to_clip;
  for (int c = 0; c < 4; ++c) {
    const double at_infinity = kDepthAtInfinity * matrix[12 + c];
    matrix[8 + c] = static_cast<float>((matrix[8 + c] - share * at_infinity) / (1 - share));
  }
  return matrix;
}

Receiver AddReceiver(const Scene& scene, const PlacedObject& placed, Frame& frame) {
  Receiver receiver{.object = placed.object,
                    .world = placed.world,
                    .object_to_clip = ObjectToClip(scene, placed.world)};
  if (!IsDrawn(*placed.object)) return receiver;
  receiver.surface = SurfaceSeenFrom(scene.camera.position, *placed.object->mesh, placed.world);
  if (receiver.surface.vertices.size() < receiver.surface.corners.size()) {
    receiver.index_buffer = AddIndexBuffer(receiver.surface.corners, frame.buffers);
  }
  return receiver;
}

Float4 PositionOf(const SurfaceVertex& vertex, const Receiver& receiver) {
  return BufferPosition(receiver.object->mesh->positions[vertex.source]);
}

std::vector<float> PositionsOf(const Receiver& receiver) {
  std::vector<float> floats;
  floats.reserve(4 * receiver.surface.vertices.size());
  for (const SurfaceVertex& vertex : receiver.surface.vertices) {
    const Float4 position = PositionOf(vertex, receiver);
    floats.insert(floats.end(), position.begin(), position.end());
  }
  return floats;
}

void DrawReceiver(const Receiver& receiver, std::vector<float> vertices, State state,
                  Frame& frame) {
  if (vertices.empty()) return;
  state.vertex_buffer = AddVertexBuffer(std::move(vertices), frame.buffers);
  state.index_buffer = receiver.index_buffer;
  state.matrix = receiver.object_to_clip;
  AddDraw(state, 0, receiver.surface.corners.size(), frame.commands);
}

}  // namespace gnomon
